"""`guji punctuate`"""

from ..core.overwriting import protecting
from . import options
from .streams import input_of, read_input, write_output


def punctuate(
    text: options.Text = None,
    input_file: options.InputFile = None,
    output: options.OutputFile = None,
    force: options.Force = False,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    model: options.Model = None,
) -> None:
    """Punctuate bare text. Every character stays as it is, and every line stays a line."""
    from ..translator import Translator

    source, translator = read_input(text, input_file, encoding), Translator(model)
    with protecting(input_of(text, input_file), force=force):
        write_output(lambda: [translator.punctuate(source)], output, "punctuate", translator.stored)
