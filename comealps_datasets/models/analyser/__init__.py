"""The tagger and dependency parser, which sit on an encoder's word vectors."""
