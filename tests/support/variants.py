"""The options of each variant of Tri Peaks, by its name."""

from loadtest.figures import solvers
from tripeaks_protocol.tri_peaks import TriPeaksOptions

VARIANTS = {name: TriPeaksOptions(**each) for name, each in solvers.VARIANTS["tri_peaks"].items()}
