"""`guji classify`"""

from collections.abc import Iterator

from ..core.errors import GujiError
from ..core.overwriting import protecting
from . import options
from .streams import input_of, read_input, write_output


def classify(
    text: options.Text = None,
    input_file: options.InputFile = None,
    output: options.OutputFile = None,
    force: options.Force = False,
    lines: options.Lines = False,
    no_context: options.NoContext = False,
    encoding: options.Encoding = None,
    model: options.Model = None,
    engine: options.Engine = "ct2",
    device: options.DeviceOption = "auto",
) -> None:
    """Print the genre, a tab and its probability. With --engine torch, by the full BERT-GCN-LSTM classifier."""
    from ..core.text import segments
    from ..translator import Translator

    source = read_input(text, input_file, encoding)
    translator = Translator(model, engine=engine, device=device)

    def rows() -> Iterator[str]:
        if lines:
            found = translator.classify_each(segments.lines(source), context=not no_context)
        elif whole := translator.classify(source, context=not no_context):
            found = iter([whole])
        else:
            raise GujiError("The text has no Chinese, so it has no genre.")
        return (f"{one.genre}\t{one.probability:.3f}\n" if one else "\n" for one in found)

    with protecting(input_of(text, input_file), force=force):
        write_output(rows, output, "classify", translator.stored)
