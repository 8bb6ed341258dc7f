"""The examples of docs/additions.md."""

import pathlib
import re

from support import differs, jpy

PAGE = pathlib.Path(__file__).parents[3] / "docs/additions.md"


@differs("java-imports")
def test_the_python_examples_run():
    examples = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    assert examples
    exec("".join(examples), {"jpy": jpy})
