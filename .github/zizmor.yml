rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions go by major version. Any other needs a commit hash.
        actions/*: ref-pin
        "*": hash-pin
