"""PyTorch modules. They know nothing of spaCy.

Shapes in comments: B windows, T characters, K tags, W and H widths. `codes` are code points, 0 for padding.
"""

from ..errors import require_extra

require_extra("train", "torch", "torchcrf")
