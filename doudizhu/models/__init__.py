"""Model families, the one weights format, and the evaluator that runs their networks."""
