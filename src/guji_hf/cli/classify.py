"""`guji classify`"""

from ..core.errors import GujiError
from . import options
from .streams import read_input, write_output


def classify(
    text: options.Text = None,
    input_file: options.InputFile = None,
    output: options.OutputFile = None,
    lines: options.Lines = False,
    no_context: options.NoContext = False,
    encoding: options.Encoding = None,
    model: options.Model = None,
    engine: options.Engine = "ct2",
    device: options.DeviceOption = "auto",
) -> None:
    """Print the genre, a tab and its probability. With --engine torch, by the full BERT-GCN-LSTM classifier."""
    from ..core import segments
    from ..translator import Translator

    source = read_input(text, input_file, encoding, output)
    translator = Translator(model, engine=engine, device=device)
    if lines:
        found = translator.classify_each(segments.lines(source), context=not no_context)
    elif whole := translator.classify(source, context=not no_context):
        found = iter([whole])
    else:
        raise GujiError("The text has no Chinese, so it has no genre.")
    write_output((f"{one.genre}\t{one.probability:.3f}\n" if one else "\n" for one in found), output)
