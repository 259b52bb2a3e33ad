# For the harness's native code. swco has its own, in core-native/, as it builds without the rest.
Checks:
  - '-*'
  - bugprone-*
  - clang-analyzer-*
  - misc-redundant-expression
  - misc-unused-parameters
  - readability-braces-around-statements
  - readability-misleading-indentation
  # System calls and probes take rows of integers and untyped pointers.
  - -bugprone-easily-swappable-parameters
  - -bugprone-multi-level-implicit-pointer-conversion
  - -bugprone-implicit-widening-of-multiplication-result
  # Feature macros and the linker's __wrap_ and __real_ symbols have reserved names.
  - -bugprone-reserved-identifier
  # It asks for C11's Annex K, which glibc lacks.
  - -clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling
WarningsAsErrors: '*'
HeaderFilterRegex: 'src/main/'
