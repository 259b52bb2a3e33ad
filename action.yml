name: switchcheck
description: Checks a stackful coroutine library with random schedules, on each CPU.
inputs:
  subject:
    description: The folder with switchcheck.toml, or the manifest itself.
    default: .
  flags:
    description: More flags for `switchcheck check`, with spaces between them.
    default: ''
runs:
  using: composite
  steps:
    - id: sources
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "hash=$(find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cat | sha256sum | cut -c -32)" >> "$GITHUB_OUTPUT"
    - uses: actions/cache@v6
      with:
        path: |
          ~/.cache/switchcheck
          ~/.cache/switchcheck-action
        key: switchcheck-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}
    - shell: bash
      env:
        SUBJECT: ${{ inputs.subject }}
        FLAGS: ${{ inputs.flags }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh"'
