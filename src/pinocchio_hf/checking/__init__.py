"""Whether a document supports a claim: the checker's interface, its models and their training."""
