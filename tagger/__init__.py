"""An order-2 maximum entropy Markov model. Arrays in, arrays out.

>>> import numpy as np
>>> text = Text.from_sentences([["rain", "falls"], ["snow", "falls"]])
>>> model = train(text, np.array([0, 1, NO_TAG, NO_TAG]), n_tags=2)
>>> model.decode(text).tags.tolist()
[0, 1, 0, 1]

A tag is an index into the caller's tagset. An array of tags holds one for each word of a
`Text`, sentence after sentence, with `NO_TAG` where there is none.
"""

from tagger._arrays import NO_TAG
from tagger._dictionary import TagDictionary
from tagger._model import Decoding, Model
from tagger._options import TrainingOptions
from tagger._text import Text
from tagger._training import train

__all__ = ["NO_TAG", "Decoding", "Model", "TagDictionary", "Text", "TrainingOptions", "train"]
