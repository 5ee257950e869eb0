"""One module for each learner. Its `read` turns R's fitted model into ours."""
