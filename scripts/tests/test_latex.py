"""`table --format latex` compiles in a plain article, and fits or says that it does not."""

import csv
import shutil
import subprocess

import pytest
from conftest import PROGRAM

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

DOCUMENT = r"""\documentclass{article}
\usepackage{booktabs}
\begin{document}
\noindent\input{table}
\end{document}
"""
SEARCHES = ["queens-hill-climb+sideways=100", "queens-min-conflicts", "queens-swap"]
LONG = [f"large-neighbourhood-search+destroy_operator={name}+" * 3 + "k=1" for name in "ab"]
EVERY_LETTER = "".join(map(chr, [*range(0x21, 0x180), *range(0x3B1, 0x3CA)])).replace("+", "")
AWKWARD = [
    "[1]*",
    "模拟退火算法与禁忌搜索的混合方法",
    "a--b---c\u2013\u2014\u2018\u2019\u201c\u201d\u2026",
    *(EVERY_LETTER[at : at + 12] for at in range(0, len(EVERY_LETTER), 12)),
]


@pytest.mark.parametrize(
    ("names", "sizes", "flags", "is_too_tall"),
    [
        (SEARCHES, 3, "", False),
        ([f"queens-search-{at}" for at in range(8)], 3, "", False),
        (SEARCHES, 2, "--value cost", False),
        (SEARCHES, 8, "--rows n --columns algorithm --value cost", False),
        (SEARCHES, 7, "--rows case --columns problem --value cost", False),
        (SEARCHES, 8, "--rows case --columns problem --value cost", True),
        (SEARCHES, 8, "--rows case,n --columns problem --value cost", True),
        (SEARCHES, 3, "--baseline queens-swap", False),
        (SEARCHES[1:], 3, "--rows n --columns algorithm", False),
        (SEARCHES, 1, "--value solved_rate,cost,mean_steps,factor", False),
        (LONG, 3, "", False),
        (AWKWARD, 1, "--value cost", True),
    ],
)
def test_a_table_compiles_and_fits(tmp_path, names, sizes, flags, is_too_tall):
    rows = [
        (f"{name}+n={n}", 1, (at + 1) * 7**n * (trial + 5))
        for at, name in enumerate(names)
        for n in range(4, 4 + sizes)
        for trial in range(10 if at else 1000)
    ]
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("case", "tries", "steps"), *rows])
    command = [PROGRAM, "table", "t.csv", "--format", "latex", *flags.split()]
    table = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    (tmp_path / "table.tex").write_bytes(table)
    (tmp_path / "paper.tex").write_text(DOCUMENT)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    assert "Overfull \\hbox" not in log, log
    assert ("Overfull \\vbox" in log) == (b"% This is taller" in table) == is_too_tall, log
