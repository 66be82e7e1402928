# What `why` looks for beside the cases and the signs, and what it then says. The site gets this
# table too, so a pattern must mean the same in Python and JavaScript.

# Errors that the census can explain. Those from "another cause" on are about a name that every
# measured release has.
patterns:
  kernel: '["'']?\b(\w+)["'']? (?:is )?not (?:implemented for|supported on) (?:type )?''?([\w.]+)'
  module: '[Nn]o module named ''?(\w+(?:\.\w+)+)'
  import: cannot import name '?(\w+)'? from '?(\w+(?:\.\w+)*)
  module attribute: (?<![\w.])(?<!object ')(torch\w*(?:\.\w+)*)'? has no attribute '?(\w+)
  class attribute: (?:'([\w.]+)' object|type object '([\w.]+)') has no attribute '(\w+)'
  pickled: Can't get attribute '(\w+)' on <module '(\w+(?:\.\w+)*)'
  setting: \b(torch(?:\.\w+)+) does not exist
  matmul setting: (?:Unknown attribute |'cuBLASModule' object has no attribute ')(\w+)
  in a module: nn[/\\]+modules[/\\]+module\.py
  keyword: ([\w.]+)\(\) got an unexpected keyword argument ['\"](\w+)
  overload: (\w+)\(\) received an invalid combination of arguments - got \((.*?)\),
  built in: ^torch\.(?:(?:Tensor|nn\.functional|linalg|fft|special)\.)?\w+$
  too few: '([\w.]+)\(\) missing \d+ required positional arguments?: (?:''\w+'',? (?:and )?)*''(\w+)''(?!,| and)'
  too many: '([\w.]+)\(\) takes (?:from \d+ to )?(\d+) positional arguments? but (\d+) '
  on cuda: cuda|\bgpu
  another cause: partially initialized|circular import|[Tt]ensor[Ff]low|[Kk]eras|paddle
  of torch: torch
  as old as torch: ^torchvision\.(?:transforms|models|datasets|utils)$|^torchaudio\.(?:load|transforms)$|^torch\.(?:_\w+|nn(?:\.Module|\.functional)?|cuda(?:\.is_available)?|autograd|optim|utils(?:\.data)?|backends|\w*Tensor|load|save|manual_seed|randn?|zeros|ones|from_numpy)$
  python of old torch: ^3\.[0-7]$

sentences:
  presence: '{name} is there on {works}, and not on {fails}.'
  pickled: The file needs it, so it was saved on a release that has it.
  no module: 'The message names no module. If it is torch''s:'
  subclass: 'If that class derives from torch''s:'
  older: '{name} is there on every measured release, {works}. So your {package} is probably older than {oldest}. If it is not, `import {package}` finds something else.'
  shadowed: '{name} is there on every measured release, {works}. So `import {package}` probably finds something else, such as your own {package}.py or a damaged install, unless your {package} is older than {oldest}.'
  examine: 'To see which torch you have:'
  upgrade: 'Upgrade it. This gives the command for the oldest release that we have measured:'
  not imported: '{name} needs its own `import {name}` on {lazy}.'
  gone: ' It is not there on {gone}.'
  moved: 'On torch {torch} the same name is here. See that it does the same:'
  in a library: 'It arose in {package}. To see if another version of that runs your code: canitorch bisect FILE --torch {torch} --over {package}'
  install: The nearest release that has it
  or install: Or install a release that has it

# An old Python's wording of such an error, or that of a subclass.
old:
  import: cannot import name '?(\w+)\b(?!'? from)
  import line: from ([\w.]+) import [\w ,(]{0,300}?\b{name}\b
  distinctive: '[a-z]_[a-z]|[a-z][A-Z]|[A-Z]_[A-Z]'
  module: '''module'' object has no attribute ''(\w+)'''
  use: (?<![\w.])(torch\w*|nn|F)((?:\.\w+)*)\.{name}\b
  tensor: '''(?:Variable|(?:torch\.(?:cuda\.)?)?(?:Float|Double|Half|Long|Int|Byte)Tensor)'' object (has no attribute ''\w+'')'
  subclass: '''\w+(DistributedDataParallel|GradScaler)'' (object has no attribute ''\w+'')'
  any subclass: '''(?!NoneType|OrderedDict|Namespace|Tensor)[A-Z]\w*'' object has no attribute ''((?:_|[a-z]+_)[a-z]+_\w+)'''
  no tensor: '[Tt]ensor[Ff]low|[Kk]eras|chainer|paddle'

# How code usually calls a module.
short:
  nn: torch.nn
  F: torch.nn.functional

# What somebody's own class may be meant to inherit from.
bases:
- torch.nn.Module
- torch.optim.Optimizer
- torch.nn.parallel.DistributedDataParallel

matmul: torch.backends.cuda.matmul

# What a paste gives away. Of the Pythons, the interpreter's own paths come first: prose may name
# one that somebody else used.
set-up:
  pythons:
  - /python3\.(\d{1,2})/|[\\/]Python3(\d{1,2})[\\/]|cpython-3(\d{1,2})
  - \(you have 3\.(\d{1,2})|tag \(e\.g\., `?cp3(\d{1,2})|using CPython 3\.(\d{1,2})
  - '\bpython(?: version)?[ :=]{1,3}3\.(\d{1,2})(?![\d+])'
  platforms:
    windows-amd64: \b[a-z]:\\\w|\\site-packages|win_amd64|Microsoft Windows|\bWindows 1[01]\b(?!.*WSL)
    # No build for macOS has CUDA, so who pastes one of its errors ran the code elsewhere.
    macos-arm64: >-
      ^(?!.*(?:CUDA error|(?:cuda|compute) capability|driver on your system is too old)).*?(?:/opt/homebrew/|macosx_[\d_]+arm64|macOS[ \d.(-]{1,20}arm64|aarch64-apple|osx-arm64|\bApple M\d)
    macos-x86_64: >-
      ^(?!.*(?:CUDA error|(?:cuda|compute) capability|driver on your system is too old)).*?(?:macosx_[\d_]+x86_64|macOS[ \d.(-]{1,20}x86_64|osx-64)
    linux-aarch64: aarch64|\bG[HB] ?(?:10|[23]00)\b|DGX Spark|\bJetson\b|\btegra\b
    linux-x86_64: \(x86_64\)|x86_64-linux|linux\w*_x86_64|x86_64-with
  gpu: >-
    (?:NVIDIA |GeForce |Tesla |Quadro |GTX ?|RTX ?){1,4}(?:PRO )?[A-Z]{0,5} ?\d{1,4}\w*(?: (?:SFF|Ti|Ada|Pro|Blackwell)\b){0,2}|(?:NVIDIA
    |GTX )TITAN (?:RTX|V|Xp|X)\b|(?:Jetson|NVIDIA) (?:AGX )?(?:Orin|Xavier|Nano|Thor|TX[12])|DGX Spark|Radeon
    (?:RX|PRO) \w{3,6}|Instinct MI\w{2,5}
  local: 'torch(?: version)?\W{1,12}{torch}\+(cpu|cu\d+|rocm\d(?:\.\d){1,2})'
  driver: 'driver version: (\d{3}(?:\.\d{1,3}){1,2})'
  # A path through conda's folders says nothing of where torch came from.
  installers:
    conda: \[conda\] pytorch \d|PackagesNotFoundError|\bconda install\b
    uv: \buv (?:pip|add|run|sync)\b|No solution found when resolving|/uv/python/

# What to try when nothing explains an error. The first that fits counts, and none may.
next steps:
- if: No matching distribution|ResolutionImpossible|No solution found|version solving failed
  say: 'To see which releases fit your Python and GPU: canitorch stack --python-version X.Y'
- if: '\.(?:cpp|cc|cuh?|h)[:(]\d+[:\d)]*: error|fatal error:|nvcc fatal|Error compiling objects'
  say: 'For the C++ standard, ABI and CUDA of your release: canitorch stack RELEASE'
- if: undefined symbol|cannot open shared object|DLL load failed|WinError 12[67]|dlopen\(|CUDA (?:driver )?initialization|Found no NVIDIA driver|No module named '?torch(?![\w.])
  say: 'This is about what is installed. To examine it: canitorch doctor'
- if: CUBLAS_STATUS_(?!ALLOC)|cublas runtime error|CUFFT_INTERNAL_ERROR|CUDNN_STATUS_(?!ALLOC)
  say: 'This has many causes. One is a build that is older than the GPU: canitorch doctor'
- if: failed finding central directory|invalid load key|unexpected EOF, expected \d+ more bytes|Ran out of input|pickle data was truncated|Invalid magic number; corrupt file|failed locating file|archive is corrupted|Unsupported operand (?:60|118)
  say: 'The file is likely cut off, or not what its loader takes. To see: canitorch check FILE'
- if: out of memory|No space left|No such file or directory|Permission denied|URLError
  say: Errors of this kind come from the machine or the data, whatever the release.
- if: \bpip\b|subprocess-exited-with-error|Failed building wheel|Solving environment
  say: 'To see which releases fit your Python and GPU: canitorch stack --python-version X.Y'
- if: \bdriver\b|NCCL|CUDA[_ ]HOME
  say: 'This is about what is installed. To examine it: canitorch doctor'
- if: '[Tt]orch|[Tt]ensor|(?:Attribute|Import|Runtime|Type)Error'
  say: 'To see what your own code does on each release: canitorch try FILE'
