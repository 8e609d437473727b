"""Judge tic-tac-toe games in bulk on the GPU, cross-checked by the CPU.

>>> import tictally
>>> tictally.count(["XXX/OO./...", "XO./.../..."])
Tally(x=1, o=0, draw=0, pending=1, invalid=0, skipped=0)
"""

from . import _native
from ._api import audit, count, evaluate, generate, simulate, sniff
from ._tally import Tally
from ._verdicts import Outcome, Reason, Verdicts

__all__ = ["Outcome", "Reason", "Tally", "Verdicts", "audit", "count", "evaluate", "generate", "simulate", "sniff"]
__version__ = _native.VERSION

# Pickles name a class by its module, and must outlive the private layout.
for _class in (Outcome, Reason, Tally, Verdicts):
    _class.__module__ = __name__
