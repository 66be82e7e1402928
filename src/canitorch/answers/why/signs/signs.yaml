# Errors that come from torch not fitting what is around it, or a saved file. `why` and the site
# try the signs in this order, so the more particular come first.
#
# patterns  All must be found. One that is a list is its alternatives. A named group fills the
#           value of its name, less any digit. `details` are patterns that may be found.
# values    A function of this folder that works out more values, or None if the sign is not meant.
# asked     A function that lists the questions whose answers the site gets. `alike` joins some.
# by_runs   A question about one release stands for the later ones too, up to the next asked about.
# install   Of a fix: the value that holds an Install, which is settled for the user's set-up.
# replies   The first is taken whose `when` holds and whose {values} are all there. A [part] or a
#           fix is left out if a value of its own is missing. A first fix loses its "Or".

# For patterns, beside $NAME (of the package), $VERSION, and $module.function.
parts:
  BEFORE_VERSION: '(?: version)?[ =:(`''"-]{1,6}v?'
  ITS_VERSION: '(?<![\w.-])$NAME$BEFORE_VERSION(?P<version>$VERSION)(?![.\d]\d)'
  FLAVOUR: '\w{1,20}(?:\.\d{1,2}){0,2}'
  TORCH: '(?<![\w.-])(?:py)?torch(?: version)?'
  NO_LATER_ERROR: '(?!.*?(?:Error|Exception): )'
  NUMPY_2: 'compiled using NumPy 1\.x cannot be run in NumPy 2|_ARRAY_API not found'
  MISSING_SYMBOL: '(?:undefined symbol: ?|Symbol not found: \(?_)'

signs:
  # pip, uv and Poetry
  - kind: pins
    for: companions
    patterns:
      - [conflicting dependencies, ResolutionImpossible, which is incompatible, unsatisfiable, version solving failed]
      - $ITS_VERSION
      - '(?<![\w.-])torch$BEFORE_VERSION(?P<pinned>$VERSION)(?![.\d]\d)'
    details: ['$NAME\W{1,6}$VERSION\+(?P<flavour>$FLAVOUR)']
    values: installs.pin_conflict
    asked: installs.pin_questions
    replies:
      - says: "{name} {version} is for torch {its_torch}, not {other}."
        fixes:
          - {say: Keep torch, install: keeping_torch}
          - {say: "Keep {name}", install: keeping_it}

  - kind: wheel
    patterns:
      - '(?:satisfies the requirement|No matching distribution found for) [\w.-]{1,60}[=<>~!]{1,3}[\w.+]{0,30}\$\{?(?P<variable>\w{1,60})'
    replies:
      - says: The requirement holds the variable {variable}, and nothing has filled it in.
        fixes: [{say: "Write its value into the requirement. The project's README should name it."}]

  - kind: wheel
    for: packages
    patterns:
      - - '(?:satisfies the requirement|No matching distribution found for|installation candidates for) $NAME(?![\w-])(?:\s?(?:===?|\()(?P<version>$VERSION)(?:\+(?P<flavour>$FLAVOUR))?)?'
        - '`?$NAME==(?P<version2>$VERSION)(?:\+(?P<flavour2>$FLAVOUR))?(?: @ \S+)?`? (?:has no wheels with|can''t be installed because it doesn''t have)'
    details:
      # Versions before 0.3 are listed for any Python.
      - '\(from versions: (?:0\.[0-2]\.[\w.]+, ){0,20}(?P<oldest>none|\d+\.\d+\.\d+)'
      - '\(from versions: [^)]{0,3000}, (?P<newest>\d+\.\d+\.\d+)\)'
      - '(?P<intel>macosx_[\d_]+x86_64`?\))'
    values: installs.no_wheel
    asked: installs.wheel_questions
    replies:
      - says: >-
          No wheel of {name} fits your Python and platform. torch {latest} has them for 64-bit
          Python {pythons} on {platforms}.[ Python {served} is among them, so see to the platform
          and the index.]
        fixes:
          - &which_platform
            when: served
            say: "Your Python and platform:"
            run: python -c "import sysconfig as s; print(s.get_python_version(), s.get_platform())"
          - &other_python
            say: "Install it in an environment with Python {other_python}:"
            run: python{other_python} -m venv .venv
      - says: The default index's wheels begin at torch {first}.
        fixes: [{say: The nearest release, install: nearest}]
      - says: There is no torch {unknown}.
        fixes: [{say: The nearest release, install: nearest}]
      - when: from_index
        says: The default index has no {unserved} wheel of {name} {version}. PyTorch's own index has.
        fixes: [&name_index {say: Name that index, install: from_index}]
      - says: The default index has no {unserved} wheel of {name} {version}.
        fixes: [&take_nearest {say: Or take the nearest release, install: nearest}]
      - says: "{name} {version} has wheels for Python {pythons} only, and yours is {yours}."
        fixes: [*other_python, *take_nearest]
      - says: A build such as {name} {version}+{flavour} is only on PyTorch's own index, and pip was not told of it.
        fixes: [*name_index]
      - says: "{name} {version} has wheels for Python {pythons}, on {platforms}. Yours is not among them."
        fixes:
          - {<<: *which_platform, when: []}
          - {say: "What fits them:", run: canitorch stack --python-version X.Y --platform P}

  # NumPy, companions and Python
  - kind: numpy
    patterns: ["Failed to initialize NumPy: No module named 'numpy'"]
    values: packages.numpy
    asked: questions.by_torch
    replies:
      - says: NumPy is not installed, and torch does not bring it.
        fixes: [{say: "Install it:", pip: "{any_numpy}"}]

  - kind: numpy
    patterns: ["Failed to initialize NumPy: module compiled against API version"]
    values: packages.numpy
    asked: questions.by_torch
    replies:
      - says: Your NumPy is older than the one that torch was built with.
        fixes: [{say: "Upgrade it:", pip: "--upgrade {newest_numpy}"}]

  - kind: numpy
    patterns:
      - $NUMPY_2
      # NumPy prints the frames that imported the stale module, and that module is the last.
      - - Failed to initialize NumPy
        - tensor_numpy\.cpp
        - 'NumPy 1\.x(?:(?!AttributeError|ImportError).){0,20000}-packages[\\/]+torch(?!\w)(?:(?!-packages).){0,2000}?(?:AttributeError|ImportError|$)'
    values: packages.numpy
    asked: questions.by_torch
    replies:
      - says: >-
          Your torch was built for NumPy 1, and NumPy 2 is installed. torch {refusing} cannot use
          NumPy 2, and {taking} can.
        fixes: &older_numpy
          - {say: "Keep your torch:", pip: numpy<2}
          - {say: Or move on, install: later}

  - kind: numpy
    patterns: [$NUMPY_2, '^(?!.*-packages)']
    values: packages.numpy
    replies:
      - says: >-
          NumPy 2 is installed beside a module that was built for NumPy 1. The text does not say
          which. torch {refusing} cannot use NumPy 2, and {taking} can.
        fixes: [{say: "Whichever it is:", pip: numpy<2}]

  - kind: numpy
    patterns: [[Numpy is not available, 'Could not infer dtype of numpy\.(float|int|uint)\d']]
    details: ['(?<![\w.-])numpy$BEFORE_VERSION(?P<major>\d)\.\d']
    values: packages.numpy
    asked: packages.numpy_questions
    replies:
      - when: has_other_cause
        says: >-
          torch cannot load NumPy, and the usual cause is not yours: torch {refusing} cannot use
          NumPy 2, and {taking} can.
        fixes: [{say: "NumPy may be missing or broken. To see:", run: canitorch doctor}]
      - says: Most likely NumPy 2 is installed. torch {refusing} cannot use NumPy 2, and {taking} can.
        fixes: *older_numpy

  - kind: companion
    patterns: ["cannot import name '?PILLOW_VERSION"]
    values: packages.new_pillow
    replies:
      - says: Your Pillow no longer has that name. The torchvision of torch {releases} imports it.
        fixes: [{say: "Install an older one:", pip: "{pins}"}]

  - kind: companion
    for: companions
    patterns:
      - 'PyTorch has CUDA version[= ](?P<own>\d+\.\d+) (?:and|whereas) $NAME has CUDA version[= ](?P<other>\d+\.\d+)'
    values: packages.cuda_differs
    asked: packages.cuda_questions
    replies:
      - says: >-
          torch is a CUDA {own} build and {name} a CUDA {other} build. They came from different
          indexes, or are for different releases.
        fixes:
          - {say: Install both from one place, install: both}
          - {when: is_guess, say: "The command for your own release:", run: canitorch doctor}

  - kind: extension
    patterns:
      - '\b(?P<name>\w{1,40}) was built for: PyTorch (?P<build>(?P<wanted>$VERSION)(?:\+(?P<flavour>$FLAVOUR))?) with CUDA \w+ \(you have (?!(?P=build)\))(?P<own>$VERSION)(?:\+(?P<yours>$FLAVOUR))?\)'
    values: packages.built_for
    asked: packages.build_questions
    replies:
      - says: This {name} was compiled against torch {build}, and cannot load beside {own}[+{yours}].
        fixes:
          - {say: Install the torch that it is for, install: its_torch}
          - {say: "Or keep your torch, if {name} has a build for it", install: keeping_torch}

  - &mismatch
    kind: companion
    for: companions
    patterns:
      - - '(operator|No such operator) $NAME::\w+'
        - partially initialized module '$NAME' has no attribute '(extension|lib)'
        - '[\\/]$NAME[\\/][\w./\\-]+: undefined symbol'
        - 'Could not load this library: \S+$NAME'
        - Couldn't load custom C\+\+ ops.{0,400}$NAME
        - 'Symbol not found: .{0,600}Referenced from: (<\S+> )?\S+/$NAME/'
    details: [$ITS_VERSION]
    values: packages.mismatch
    asked: packages.mismatch_questions
    replies:
      - when: reinstall
        says: >-
          {name} {version} is right for torch {torch}, so they are likely two builds, such as CPU
          and CUDA, or another copy is imported.
        fixes:
          - {say: Install both from one place, install: reinstall}
          - {say: "To be sure:", run: canitorch doctor}
      - says: >-
          This {name} was not built for the torch beside it. torch {torch} goes with {name}
          {fitting}[, and you have {version}].
        fixes: [{say: Install it, install: companion}]
      - says: This {name} was not built for the torch beside it.
        fixes:
          - {say: "To keep your torch, this prints the one command for it:", run: canitorch doctor}
          - {say: "Or install the torch for {version}", install: its_torch}
          - {when: is_unknown, say: "Or take the newest of both:", pip: "--force-reinstall torch {name}"}

  # What mismatched pairs really raised counts only in a traceback that ends in that companion.
  - <<: *mismatch
    patterns:
      - '-packages[\\/]+$NAME(?!\w)(?!.*?-packages[\\/]+(?!(?:torch|$NAME)(?!\w))\w)'
      - ['lib(cudart|torch|c10)\S*: cannot open shared object', undefined symbol, $packages.recorded_errors]

  - kind: python
    patterns:
      - - Python (?P<refused>3\.\d+)\+ not yet supported for torch\. ?compile
        - (?:Dynamo|torch\.compile) is not supported on Python (?P<refused2>3\.\d+)\+
    values: packages.compile_python
    asked: packages.compile_questions
    replies:
      - says: torch.compile refuses Python {refused} on torch {refusing}.
        fixes:
          - {say: Move on, install: later}
          - {say: "Or use Python {older_python}."}
      - says: The torch.compile of your torch refuses Python {refused}. It lags a release or two behind the wheels.
        fixes:
          - {say: "Use the Python before it, or a later torch. This gives the newest:", run: "canitorch stack --python-version {refused}"}

  # GPUs
  - &no_kernels
    kind: gpu
    patterns:
      - - CUDA capability sm_(?P<major>\d+)(?P<minor>\d) is not compatible
        - which is of (?:cuda|compute) capability (?:\(CC\) )?(?P<major2>\d+)\.(?P<minor2>\d)
    values: gpus.no_kernels
    asked: gpus.by_stated_capability
    replies:
      - &on_jetson {says: "{on_jetson}", fixes: []}
      - when: is_served
        says: >-
          The default wheel of torch {torch} has code for {card}, so this is another build of torch,
          or the kernel is an extension's.
        fixes:
          - {say: "To see what your torch has:", run: canitorch doctor}
          - {say: Build the extension again with, run: "TORCH_CUDA_ARCH_LIST={capability}"}
      - says: >-
          Your build of torch holds no code for {card}.[ The default wheels that do: {by_default}.][
          Builds reported to have it: {reported}.][ No known release does.{none}][ Other builds of
          {others} are reported to.]
        fixes:
          - {say: "Keep {torch}, in another build", install: same}
          - {say: Or install the newest, install: newest}
      - says: Your torch, or an extension of it, holds no code for your GPU's architecture.
        fixes:
          - {say: "To see which, with its command:", run: canitorch doctor}
          - {say: "Or ask by name:", run: canitorch stack --gpu NAME}

  - <<: *no_kernels
    patterns:
      - [no kernel image is available for execution, invalid value for --gpu-architecture, invalid device function]
    asked: gpus.by_named_card

  - kind: driver
    patterns: ['driver on your system is too old \(found version (?P<major>\d+)0(?P<minor>\d)\d\)']
    values: gpus.old_driver
    asked: gpus.by_driver
    replies:
      - says: >-
          Your driver is for CUDA {major}.{minor}, and your torch was built for a later one.[ It
          runs the default wheels of {running}.]
        fixes:
          - {say: Update the driver.}
          - {say: "Or keep {torch}, in another build", install: same}
          - {say: Or install the newest that it runs, install: newest}

  - kind: gpu
    patterns: [Torch not compiled with CUDA enabled]
    details: ['(?P<mac>/Users/|/opt/homebrew/|darwin|macos)']
    values: gpus.cpu_only
    asked: gpus.by_kind_of_gpu
    replies:
      - *on_jetson
      - says: >-
          This is a CPU-only build of torch, as the default wheels for Windows and macOS are.[ No
          build for macOS has CUDA.{is_mac}]
        fixes:
          - {when: is_mac, say: 'On Apple''s own processors, write "mps" where the code has "cuda".'}
          - {say: "For a GPU, install a build that uses it", install: with_gpu}
          - {when: with_gpu, say: "The build for your very GPU:", run: canitorch doctor}
          - {say: 'Without a GPU, write "cpu" where the code has "cuda" or .cuda().'}

  # The loader and the compiler, on an extension that was written for another torch
  - kind: extension
    ignores_case: false
    patterns:
      - '(?:-packages/(?:[\w.-]+\.egg/)?(?P<owner>\w+)\S{0,300}: )?$MISSING_SYMBOL(?=$compiled.of_torch)(?P<symbol>\w{1,2000})'
    details: ['$MISSING_SYMBOL\w{0,2000}?(?P<strings>__cxx11|B5cxx11|RKSs|[EPR]Ss)']
    values: compiled.undefined_symbol
    asked: compiled.symbol_questions
    alike: compiled.symbols_alike
    by_runs: true
    replies:
      - when: is_other_build
        says: >-
          {subject} needs a C++ symbol that the default wheels of {exporting} export. So your torch
          is another build, such as a CPU-only one, or was not imported first.
        fixes:
          - {say: "Import torch before it. Then:", run: canitorch doctor}
          - &rebuild {say: "Build {it} from source against your torch, or get its wheel for it."}
      - says: >-
          {subject} was compiled against another build of torch than yours. The symbol that it needs
          is exported by {exporting}[, and not by yours{is_known}].[ It holds a string, so the C++11 ABI must agree
          too: {with_abi} have it.]
        fixes: &rebuild_or_move
          - *rebuild
          - {say: Or install the nearest torch that has it, install: nearest}
          - {say: "To check all its symbols:", run: canitorch doctor}
      - says: >-
          {subject} was compiled against another build of torch than yours. The symbol that it needs
          is torch's, but is in no release's table.
        fixes: *rebuild_or_move

  - kind: header
    patterns:
      - - 'fatal error: (?P<header>[\w/.+-]+): No such file'
        - "'(?P<header2>[\\w/.+-]+)' file not found"
        - "Cannot open include file: '(?P<header3>[\\w/.+-]+)'"
    values: compiled.missing_header
    asked: compiled.header_questions
    alike: compiled.headers_alike
    by_runs: true
    replies:
      - says: "{header} ships with torch {having}, and not with {lacking}."
        fixes:
          - when: is_thc
            say: "Drop the include. ATen has what it gave:"
            run: |-
              #include <ATen/cuda/CUDAContext.h>   // in place of <THC/THC.h>; delete THCState
              #include <ATen/ceil_div.h>           // at::ceil_div for THCCeilDiv
              #include <c10/cuda/CUDAException.h>  // C10_CUDA_CHECK for THCudaCheck
          - {say: "A header of that name is now here:", run: "#include <{moved}>"}
          - {when: is_gone, say: "Drop the include, and see what the compiler then misses."}
          - {say: Or build against a release that has it, install: last}
      - says: torch {having} ships {header}, so the compiler is not told where.
        fixes:
          - say: "Give it these with -I:"
            run: python -c "from torch.utils.cpp_extension import include_paths; print(include_paths())"

  - kind: c++
    patterns:
      - - C\+\+(?P<needed>\d\d) or later compatible compiler is required
        - You need C\+\+(?P<needed2>\d\d) to compile Py
    values: compiled.old_standard
    asked: compiled.standard_questions
    replies:
      - says: >-
          torch [{needing} ]needs C++{needed} or later, and the extension asks the compiler for an
          older standard.
        fixes:
          - {say: "In its setup.py or CMakeLists.txt, change every -std= to", run: "-std=c++{needed}"}
          - {say: Or build against an older release, install: older}

  - kind: toolkit
    patterns:
      - detected CUDA version \((?P<toolkit>\d+\.\d)\) mismatches the version that was used to compile PyTorch \((?P<own>\d+\.\d)\)
    values: compiled.other_toolkit
    asked: compiled.toolkit_questions
    replies:
      - says: >-
          The nvcc that builds the extension is of CUDA {toolkit}, and your torch is a CUDA {own}
          build. Their major versions must agree.[ The default wheels of {fitting} fit that nvcc.]
        fixes:
          - {say: "Keep your torch: install the CUDA {own} toolkit, and set CUDA_HOME to it."}
          - {say: Or install a torch that fits, install: other}

  # Saved files. The words of these errors are sought in the paste and in the table alike.
  - &saved_file
    kind: checkpoint
    patterns: ['zip archive \(did you mean to use torch\.jit\.load']
    given: &newer_format {cause: The file is in a format that is newer than your torch., is_newer: true}
    values: checkpoints.worded
    asked: questions.by_torch
    replies: &of_saved_files
      - says: >-
          {cause} {files} saved on {savers} give this error on [some of {is_partial}]{loaders}[, and
          work on {working}].
        fixes:
          - when: module
            say: "Where it still works, save only its weights, and load those into a model built in code:"
            run: torch.save(model.state_dict(), new_path)
          - {when: optimizer, say: "Load only the model's weights, and start the optimizer afresh."}
          - {when: scheduler, say: "Build the scheduler afresh, and step it up to your epoch."}
          - {when: torchscript, say: "If you have the model's code, save it again on the release that loads it."}
          - {when: exported, say: "If you have the model's code, export it again on the release that loads it."}
          - {say: Or install a release that takes it, install: nearest}
          - {when: works_nowhere, say: "To see which releases can load your file:", run: canitorch check FILE}
          - when: is_newer
            say: "Or, on a release that reads it, save it again in the older format (not for TorchScript):"
            run: torch.save(torch.load(path), new_path, _use_new_zipfile_serialization=False)
  - <<: *saved_file
    patterns: [[kMaxSupportedFileFormatVersion, maximum supported version for reading]]
  - &script_file
    <<: *saved_file
    patterns: [Legacy model format is not supported]
    given: {cause: This TorchScript file was saved by another release of torch.}
  - {<<: *script_file, patterns: [Unknown type name 'NoneType']}
  - {<<: *script_file, patterns: [Expected at most \d+ arguments but found \d+ positional]}
  - {<<: *script_file, patterns: ['INVALID_ARGUMENT:\S+ Cannot find field']}
  - {<<: *script_file, patterns: ['undefined value (?:unchecked_cast|uninitialized)\b']}
  - {<<: *script_file, patterns: [Unexpected right-hand found in assignment in class body]}
  - &saved_state
    <<: *saved_file
    patterns: [[CPUGeneratorImplState of size, RNG state is wrong size]]
    given: {cause: This state was saved by another release of torch.}
  - <<: *saved_state
    patterns: [[_annealing_cos\(\) missing 1 required, "KeyError: '_scale_fn_custom'"]]
  - <<: *saved_file
    patterns:
      - - does not match our current schema version
        - no item named 'version' in the archive
        - Version in the saved file has incorrect length
        - export[\\/]+__init__\.py(?:(?!\.py\b).){0,300}?AssertionError
    given: {cause: This program was exported by another release of torch.}

  - kind: checkpoint
    patterns: ["No module named '?numpy\\._core(?:\\.multiarray)?(?![\\w.])"]
    values: checkpoints.numpy_2
    replies:
      - says: >-
          The file holds objects of NumPy 2, and your NumPy is too old to read them. Such files fail
          with NumPy {failing}[, and load with {working}].
        fixes:
          - {say: "Upgrade NumPy, which may need a newer Python:", pip: "{wanted}"}
          - {when: working, say: "Or, where the file was saved, turn its NumPy values into tensors or plain numbers."}

  - kind: checkpoint
    patterns: [Unsupported operand 149]
    values: checkpoints.refused
    replies:
      - says: >-
          The file was saved with pickle protocol 4 or later, which weights_only=True cannot read.
          That is the default on {refusing}.
        fixes:
          - {say: "Have it saved again, with no pickle_protocol."}
          - {say: "Or see what the file would call. This loads nothing:", run: canitorch check FILE}
          - say: "Then, only if you trust whoever made it, since it can run any code on your machine:"
            run: torch.load(path, weights_only=False)

  - kind: checkpoint
    ignores_case: false
    patterns: [$checkpoints.no_attribute]
    given:
      cause: This {owner} was most likely pickled whole by a release that does not set {attribute}.
    values: checkpoints.attribute
    asked: checkpoints.attribute_questions
    replies: *of_saved_files

  # Any other error counts only where the traceback ends in the file that raised it.
  - kind: checkpoint
    ignores_case: false
    patterns:
      - '\bin (?:_?load|deserialize)\b|torch[\\/]+optim[\\/]'
      - 'torch[\\/]+(?:\w+[\\/]+){0,3}(?P<place>$checkpoints.other_files)\.py(?:(?!\.py\b).){0,400}?(?P<error>$checkpoints.other_errors)'
    given: {cause: "If it comes from a saved file, another release may have saved it."}
    values: checkpoints.in_place
    asked: checkpoints.other_questions
    replies: *of_saved_files

  # A library that names the oldest torch which it takes
  - kind: minimum
    patterns:
      - - Disabling PyTorch because PyTorch >= ?(?P<least>$VERSION)
        - upgrade (?:your )?$TORCH to (?:at least |>= ?)v?(?P<least2>$VERSION)$NO_LATER_ERROR
        - '(?:Error|Exception): [^:]{0,200}?(?:(?:requires?|needs?) $TORCH ?>= ?v?(?P<least3>$VERSION)|$TORCH ?>= ?v?(?P<least4>$VERSION) is required|(?:requires?|needs?) $TORCH v?(?P<least5>$VERSION)(?:\+| or (?:later|newer|higher|above)))$NO_LATER_ERROR'
        - requires torch>=(?P<least6>$VERSION), but you have torch$NO_LATER_ERROR
    values: installs.too_old
    asked: installs.minimum_questions
    replies:
      - says: A library asks for torch {least} or later, and the one that it found is older.
        fixes:
          - {say: The nearest release that will do, install: first}
          - {say: "Or keep your torch, and install an older release of that library."}
          - {say: "If you believe that yours is new enough:", run: canitorch doctor}
