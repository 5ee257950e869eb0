"""The learners, each behind the protocol in `protocol`."""
