"""`guji punctuate`"""

from . import options
from .streams import read_input, write_output


def punctuate(
    text: options.Text = None,
    input_file: options.InputFile = None,
    output: options.OutputFile = None,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    model: options.Model = None,
) -> None:
    """Punctuate bare text. Every character stays as it is, and every line stays a line."""
    from ..translator import Translator

    source = read_input(text, input_file, encoding, output)
    write_output([Translator(model).punctuate(source)], output)
