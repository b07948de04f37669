"""1,797 handwritten digits of 8×8 pixels.

They are the test set of "Optical Recognition of Handwritten Digits", by E. Alpaydin and C. Kaynak
(1998), UCI Machine Learning Repository, https://doi.org/10.24432/C50P49, under the licence
CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/). The file is scikit-learn's, unchanged.
"""

from pathlib import Path

import numpy as np

from bpcore.core import Array


def load_digits() -> tuple[Array, Array]:
    """A row of 64 pixels from 0 to 16 for each image, and the digit that each shows."""
    table = np.loadtxt(Path(__file__).with_name("digits.csv.gz"), delimiter=",")
    return table[:, :-1], table[:, -1].astype(int)
