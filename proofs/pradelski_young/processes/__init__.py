"""Trial-and-error learning in the notation of Pradelski and Young, computed from the whole chain and no lemma."""
