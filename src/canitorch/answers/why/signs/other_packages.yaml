# More signs, tried after those of signs.yaml, whose head explains the keys: messages that state both
# versions, and errors of the packages, Pythons and systems around torch. What no table or case of
# ours has measured is called reported, with its source in a comment. A `pip` that starts with an option
# never becomes conda's command.

parts:
  PACKAGE: '[A-Za-z][\w.-]{0,60}'
  OTHER_PACKAGE: '(?<![\w.-])(?!(?:py)?torch(?:vision|audio)?(?![\w.-])|python(?![\w.-]))$PACKAGE'
  NUMBER: '\d(?:[\w*+]|\.(?=[\w*])){0,30}'
  RANGE: '[<>=!~]=?$NUMBER(?:, ?[<>=!~]=?$NUMBER){0,4}'
  IN_OLD_TORCH: 'torch[\\/]+autograd[\\/]+(?:variable|_functions[\\/]+(?:basic_ops|blas|pointwise|reduce))\.py\W{1,9}line \d+, in (?!<module>)'

signs:
  # Both versions are in the message
  - kind: pins
    patterns:
      - - '(?<![\w.-])(?P<name>$PACKAGE) $NUMBER (?:requires|has requirement) torch==(?P<build>(?P<wanted>$VERSION)(?:\+(?P<flavour>$FLAVOUR))?)[^,]{0,80}, but you(?:''ll)? have torch (?P<own>$VERSION)(?:\+(?P<yours>$FLAVOUR))?$NO_LATER_ERROR'
    values: packages.built_for
    asked: packages.build_questions
    replies:
      - says: This {name} is for torch {build}, and you have {own}[+{yours}].
        fixes:
          - {say: "Keep your torch, if {name} has a version for it", install: keeping_torch}
          - {say: Or install the torch that it is for, install: its_torch}

  - kind: pins
    patterns:
      - - '(?<![\w.-])(?P<asker>$PACKAGE) $NUMBER (?:requires|has requirement) (?P<name>$OTHER_PACKAGE)(?P<wanted>$RANGE)[^,]{0,80}, but you(?:''ll)? have (?P=name) (?P<own>$NUMBER)$NO_LATER_ERROR'
        - '(?P<name2>$OTHER_PACKAGE) (?P<own2>$NUMBER) is installed but (?P=name2)(?P<wanted2>$RANGE) is required by \W{0,2}(?P<asker2>$PACKAGE)'
    replies:
      - says: "{asker} needs {name}{wanted}, and you have {own}."
        fixes:
          - &as_asked {say: "Install what it asks for:", pip: '-U "{name}{wanted}"'}
          - {say: "Or keep {name}, if another {asker} goes with it:", pip: '-U {asker} "{name}=={own}"'}

  - kind: pins
    patterns:
      - - '(?P<name>$OTHER_PACKAGE)(?P<wanted>$RANGE) is required for a normal functioning of this module, but found (?P=name)==(?P<own>$NUMBER)'
        - 'VersionConflict: \((?P<name2>$OTHER_PACKAGE) (?P<own2>$NUMBER) \([^)]{0,300}\), Requirement\.parse\(''(?P=name2)(?P<wanted2>$RANGE)''\)'
    replies:
      - says: The code needs {name}{wanted}, and you have {own}.
        fixes: [*as_asked]

  # OpenMMLab prints its bounds as versions, or as lists of their numbers.
  - &openmmlab
    kind: pins
    patterns:
      - '\bMMCV==(?P<own>$NUMBER) is used but incompatible\. Please install mmcv>=(?P<least>$NUMBER), ?(?P<below><=?$NUMBER)'
    given: {wanted: ">={least},{below}"}
    details: ['mmcv>=(?P<is_first>[01])']
    asked: other_packages.mmcv_questions
    replies:
      - when: is_first
        says: &other_mmcv The code needs mmcv{wanted}, and you have {own}.
        fixes:
          - say: "Install that. It is compiled against your torch, so an old one needs a torch of its time:"
            run: 'pip uninstall -y mmcv mmcv-full && pip install --no-build-isolation "mmcv-full{wanted}"'
      - says: *other_mmcv
        fixes:
          - say: "Install that. It is compiled against your torch:"
            run: 'pip uninstall -y mmcv mmcv-full && pip install --no-build-isolation "mmcv{wanted}"'
  - <<: *openmmlab
    patterns:
      - '\bMMCV==(?P<own>$NUMBER) is used but incompatible\. Please install mmcv>=\W(?P<a>\d+), (?P<b>\d+), (?P<c>\d+)\W, ?<=\W(?P<x>\d+), (?P<y>\d+), (?P<z>\d+)'
    given: {wanted: ">={a}.{b}.{c},<={x}.{y}.{z}", is_first: true}
    details: []
    asked: null

  - kind: pins
    patterns:
      - - '(?:Error|Exception): (?:(?!Error: ).){0,300}?(?:pip install(?: -U| --upgrade)?|please (?:install|upgrade to)|requires) [`''"]?(?P<name>$OTHER_PACKAGE) ?(?P<wanted>$RANGE)$NO_LATER_ERROR'
    replies:
      - says: The code asks for {name}{wanted}, and has not found that.
        fixes:
          - {say: "Install it for the Python that runs the code, and restart any notebook:", pip: '-U "{name}{wanted}"'}

  - kind: pins
    patterns: ['(?:Error|Exception): [^:]{0,200}?requires (?P<name>$OTHER_PACKAGE) (?:version )?v?(?P<least>$NUMBER) or (?:above|later|newer|higher)$NO_LATER_ERROR']
    replies:
      - says: The code asks for {name} {least} or later, and has not found that.
        fixes: [{say: "If that is a package of the index, upgrade it:", pip: '-U "{name}>={least}"'}]

  - kind: pins
    patterns:
      - [conflict is caused by, ResolutionImpossible]
      - '(?<![\w.-])(?P<name>$OTHER_PACKAGE) $NUMBER depends on torch(?P<wanted><=?$NUMBER|==$NUMBER)'
    replies:
      - says: "{name} needs torch{wanted}, which your other pins or your Python rule out."
        fixes: [{say: "Install such a torch first. This gives its Pythons and its command:", run: 'canitorch stack "{wanted}"'}]

  - kind: extension
    patterns:
      - 'PyTorch has CUDA version[= ](?P<major>\d+)\.(?P<minor>\d) and torch_(?P<name>scatter|sparse|cluster|spline_conv) has CUDA version[= ](?P<other>\d+\.\d)'
    replies:
      - says: torch is a CUDA {major}.{minor} build, and torch_{name} a CUDA {other} build.
        fixes:
          - say: Uninstall torch_{name}, and take its cu{major}{minor} wheel from the index that PyG's installation page names for your torch.
          - say: "Or, with the CUDA {major}.{minor} toolkit installed, build it:"
            pip: --force-reinstall --no-deps --no-cache-dir --no-build-isolation torch_{name}

  - kind: extension
    patterns:
      - '(?:Error|Exception): (?:\S{0,300}: )?lib(?:cudart|cublas|cusparse)\.so\.(?P<cuda>\d+(?:\.\d)?): cannot open shared object'
    replies:
      - says: A compiled package was built for CUDA {cuda}, whose libraries are not there.
        fixes:
          - {say: "Install that package's build for your torch's CUDA, or build it again. This names both:", run: canitorch doctor}

  # Python
  - kind: python
    patterns:
      - - 'Cannot install on Python version (?P<own>$NUMBER); only versions (?P<wanted>$RANGE) are supported'
        - 'requires a different Python: (?P<own2>$NUMBER) not in ''(?P<wanted2>$RANGE)'''
    replies: &other_python
      - says: A package needs Python {wanted}, and yours is {own}.
        fixes: [{say: "Make an environment with such a Python:", run: 'uv venv --seed --python "{wanted}"'}]
  - kind: python
    patterns: ['requires python ?>= ?(?P<least>$NUMBER) and < ?(?P<below>$NUMBER) but your Python version is (?P<own>$NUMBER)']
    given: {wanted: ">={least},<{below}"}
    replies: *other_python

  - kind: python
    ignores_case: false
    patterns:
      - - "[Nn]o module named '(?P<name>$other_packages.removed_modules)'"
        - "module '(?P<module>\\w+)' has no attribute '(?P<name2>\\w+)'"
        - "cannot import name '(?P<name3>\\w+)' from '(?P<module2>\\w+)'"
    values: other_packages.removed_from_python
    asked: other_packages.removals
    replies:
      - says: Python {since} removed {removed}, so the code that uses it is older than your Python.
        fixes:
          - {say: "In your own code, write this. If the line is a package's, upgrade that package:", run: "{successor}"}
          - {when: is_distutils, say: "setuptools brings a copy:", pip: setuptools}
          - {say: "Or make an environment with Python {last}:", run: "uv venv --seed --python {last}"}

  - kind: python
    patterns: ['mutable default <class ''(?P<owner>\w+)\S{0,200}> for field \w+ is not allowed']
    values: other_packages.of_a_package
    asked: other_packages.default_questions
    replies:
      - says: From Python 3.11 on, a dataclass refuses this default, and your {owner} is older than that rule.
        fixes:
          - {say: "Make an environment with Python 3.10:", run: uv venv --seed --python 3.10}
          - {say: "Or upgrade the package that has {owner}, if a newer one exists."}

  - kind: python
    patterns: ['\basync ?= ?(?:True|False)', SyntaxError]
    replies:
      - says: async is a keyword from Python 3.7 on, so this was written for torch 0.3 and Python 3.6.
        fixes: [{say: "Write this in its place:", run: non_blocking=True}]

  - kind: checkpoint
    patterns: ['torch[\\/]+serialization\.py', "UnicodeDecodeError: 'ascii' codec can't decode"]
    replies:
      - says: The file was saved under Python 2, whose strings Python 3 reads as ASCII.
        fixes: [{say: "Add this to your call of torch.load:", run: 'encoding="latin1"'}]

  - kind: checkpoint
    ignores_case: false
    patterns: ["Can only build Tensor.{0,200}but got <class 'numpy\\.dtypes\\.(?P<name>(?:U?Int|Float)\\d{1,2}DType|BoolDType)'"]
    replies:
      - says: The file holds a NumPy dtype, which weights_only=True refuses unless you allow it.
        fixes: [{say: "Allow it before you load. It runs no code:", run: "torch.serialization.add_safe_globals([numpy.dtypes.{name}])"}]

  # Before torch 1.0
  - kind: old torch
    patterns:
      - - $IN_OLD_TORCH
        - element \d+ of variables (?:tuple )?(?:is volatile|does not require grad)
        - 'torch[\\/]+nn[\\/]+modules[\\/]+module\.py.{0,200}? object has no attribute ''to'''
        - "'(?:Linear|Conv[123]d|BatchNorm[123]d|Sequential|Embedding|DataParallel|ResNet)' object has no attribute '(?:to|named_buffers)'"
    values: other_packages.first_release
    replies:
      - says: Your torch is older than 1.0, by this traceback, and the code was most likely written for a later one.
        fixes:
          - {say: Upgrade. The oldest release that we have measured, install: first}
          - {say: "To see which release the code was written for:", run: canitorch check FOLDER}

  # https://github.com/akmtn/pytorch-siggraph2017-inpainting/issues/2
  - kind: old torch
    patterns:
      - - "No module named '?(?P<name>torch\\.legacy)"
        - "cannot import name '?(?P<name2>_worker_manager_loop)"
    replies:
      - says: "torch 1.0 and later lack {name}, so the code was written for 0.4.1 or older (reported)."
        fixes:
          - say: "Run it in an environment of that time:"
            run: conda create -n old -c pytorch python=3.6 pytorch=0.4.1 torchvision=0.2.1
          - {say: "Or see what else it needs for a later release:", run: canitorch check FOLDER}

  # NumPy
  - kind: numpy
    ignores_case: false
    patterns: ["module 'numpy' has no attribute '(?P<name>float|int|bool|object|str|complex)'"]
    replies:
      - says: NumPy 1.24 removed np.{name}, which was only Python's own {name}.
        fixes:
          - {say: "In your own code, write {name} for np.{name}. If the line is a package's, upgrade that package."}
          - {say: "Or go back (it needs Python 3.11 or older):", pip: numpy<1.24}

  - kind: numpy
    patterns: ['`np\.(?P<name>\w+)` was removed in the NumPy 2\.0 release']
    replies:
      - says: NumPy 2 removed np.{name}, so the code that uses it was written for NumPy 1.
        fixes:
          - &numpy_1 {say: "Go back to NumPy 1 (it needs Python 3.12 or older):", pip: numpy<2}
          - {say: "Or, in your own code, write what the message names. If the line is a package's, upgrade that package."}

  # https://github.com/sgrvinod/a-PyTorch-Tutorial-to-Object-Detection/issues/103
  - kind: numpy
    patterns:
      - - numpy\.dtype size changed, may indicate binary incompatibility\. Expected 96 from C header, got 88
        - expected np\.ndarray \(got numpy\.ndarray\)
    replies:
      - says: A compiled package was built for NumPy 1, and most likely NumPy 2 is installed (reported).
        fixes: [*numpy_1]

  - kind: numpy
    patterns: [numpy\.ndarray size changed, may indicate binary incompatibility]
    replies:
      - says: A compiled package was built with NumPy 1.20 or later, and yours is older (reported).
        fixes: [{say: "Upgrade it:", pip: 'numpy>=1.20,<2'}]

  # https://github.com/cocodataset/cocoapi/issues/356
  - kind: numpy
    patterns: ["object of type <class 'numpy\\.float64'> cannot be safely interpreted as an integer"]
    replies:
      - says: NumPy 1.18 refuses a float as the count of linspace, which old pycocotools gives it (reported).
        fixes:
          - {say: "Upgrade that:", pip: --upgrade pycocotools}
          - {say: "Or, in your own code, put int() around that count."}

  # https://github.com/numba/numba/issues/8615
  - kind: numpy
    patterns: [initialization of _internal failed without raising an exception]
    replies:
      - says: Your numba is too old for NumPy 1.24 or later (reported).
        fixes: [{say: "Upgrade it:", pip: --upgrade numba}]

  # Other packages
  - kind: package
    patterns: ['Descriptors cannot (?:not )?be created directly']
    replies:
      - says: protobuf 4 and later refuse the generated code of an older package, such as tensorboardX.
        fixes: [{say: "Go back, as its message says:", pip: -U protobuf<3.21}]

  # https://github.com/pytorch/pytorch/issues/69894
  - kind: package
    patterns: ["module '(?:setuptools\\._)?distutils' has no attribute 'version'"]
    replies:
      - says: torch 1.10 and older use distutils.version without importing it, which later setuptools breaks (reported).
        fixes: [{say: "Go back:", pip: setuptools==59.5.0}]

  - kind: package
    patterns: [["No module named 'pkg_resources'", "cannot import name 'packaging' from 'pkg_resources'"]]
    replies:
      - says: The code needs the pkg_resources of an older setuptools.
        fixes: [{say: "Install one:", pip: setuptools<70}]

  # https://github.com/EleutherAI/lm-evaluation-harness/issues/2133
  - kind: package
    patterns: ['`rope_scaling` must be a dictionary with (?:with )?two fields.{0,300}llama3']
    replies:
      - says: Your transformers is older than 4.43, the first that reads this model's settings (reported).
        fixes: [{say: "Upgrade it:", pip: '-U "transformers==4.43.*"'}]

  # https://github.com/prateekjoshi565/Fine-Tuning-BERT/issues/10
  - kind: package
    patterns: ['(?:linear|dropout|layer_norm)\(\): argument ''input'' \(position 1\) must be Tensor, not str']
    replies:
      - says: Most likely the code unpacks a model's output as a tuple. From transformers 4 on, that gives its keys (reported).
        fixes: [{say: "Add this to the model's call:", run: return_dict=False}]

  # https://github.com/huggingface/transformers/issues/26340
  - kind: package
    patterns: ["\\wTokenizer' object has no attribute '(?:sp_model|sp_tokenizer|tokenizer)'"]
    replies:
      - says: This model's own tokenizer was written for transformers 4.33 or older, which set it up in another order (reported).
        fixes:
          - {say: "Go back:", pip: -U transformers==4.33.3}
          - {say: "Or, in that tokenizer's __init__, move the call of super().__init__ to the end."}

  # https://github.com/zai-org/ChatGLM3/issues/1324
  - kind: package
    patterns: ["_pad\\(\\) got an unexpected keyword argument 'padding_side'"]
    replies:
      - says: This model's own tokenizer was written for transformers 4.44 or older (reported).
        fixes: [{say: "Go back:", pip: -U transformers==4.44.2}]

  # https://github.com/JaidedAI/EasyOCR/issues/476
  - kind: package
    patterns: ['__array__\(\) takes 1 positional argument but 2 were given']
    replies:
      - says: For an image, this is a fault of Pillow 8.3.0 alone (reported).
        fixes: [{say: "Take another:", pip: -U pillow!=8.3.0}]

  # https://github.com/zhyever/Monocular-Depth-Estimation-Toolbox/issues/90
  - kind: package
    ignores_case: false
    patterns:
      - - "No module named '?mmcv\\.(?P<name>runner|parallel|fileio|engine|device)\\b"
        - "cannot import name '(?P<name2>Config|ConfigDict|DictAction|Registry|print_log|build_from_cfg)' from 'mmcv"
        - "module 'mmcv' has no attribute '(?P<name3>Config|jit|load|dump|mkdir_or_exist|ProgressBar)'"
    replies:
      - says: mmcv 2 moved {name} to mmengine, so the code was written for mmcv 1 (reported).
        fixes:
          - say: "Go back. It is compiled against your torch:"
            run: 'pip uninstall -y mmcv && pip install --no-build-isolation "mmcv-full<2"'

  # https://github.com/openai/gym/releases/tag/0.26.0
  - kind: package
    patterns: ['env\w*\.step\([^)]{0,80}\){1,3}[ ^~]{1,200}ValueError: too many values to unpack \(expected 4\)']
    replies:
      - says: From gym 0.26 on, and in gymnasium, step returns five values (reported).
        fixes:
          - {say: "With gym, go back:", pip: -U gym<0.26}
          - {say: "Or take all five:", run: "observation, reward, terminated, truncated, info = env.step(action)"}

  # The system beneath torch
  - kind: driver
    patterns: [[CUDA driver version is insufficient for CUDA runtime version, cudaErrorInsufficientDriver]]
    replies:
      - says: Your NVIDIA driver is older than the CUDA that your torch, or an extension, was built for.
        fixes:
          - {say: "Update the driver. Or get the command for a build that it runs, with nvidia-smi's number:", run: canitorch stack --driver NUMBER}

  # https://github.com/pytorch/pytorch/issues/123097
  - kind: system
    patterns: ['undefined symbol: iJIT_(?:NotifyEvent|IsProfilingActive)']
    replies:
      - says: conda chose MKL 2024.1 or later, which its torch cannot load (reported).
        fixes: [{say: "Go back:", run: 'conda install "mkl<2024.1"'}]

  # https://github.com/pytorch/pytorch/issues/131312
  - kind: system
    patterns: ['undefined symbol: __nvJitLink\w+']
    replies:
      - says: An older CUDA's libnvJitLink is loaded in place of the one that came with torch (reported).
        fixes: [{say: "Take that CUDA off the loader's path:", run: unset LD_LIBRARY_PATH}]

  - kind: system
    patterns: ['libstdc\+\+\.so\.6: version .(?P<needed>(?:GLIBCXX|CXXABI)_[\d.]+)'' not found']
    replies:
      - says: The libstdc++ that was loaded is older than {needed}, which a compiled package needs.
        fixes: [{say: "In a conda environment, update its copy (reported):", run: conda install -c conda-forge libstdcxx-ng}]

  # https://github.com/pytorch/pytorch/issues/131662
  - kind: system
    patterns: ['WinError 126.{0,400}torch\W+lib\W+fbgemm\.dll']
    replies:
      - says: On Windows, torch 2.4.0 needs a DLL that it does not bring. 2.4.1 does not (reported).
        fixes: [{say: "Get the command for 2.4.1. Leave out --gpu if you have none:", run: canitorch stack 2.4.1 --platform windows --gpu NAME}]

  # https://github.com/pytorch/pytorch/issues/166628
  - kind: system
    patterns: ['WinError 1114.{0,400}torch\W+lib\W+(?:c10|torch_python)\.dll']
    replies:
      - says: On Windows, torch 2.9 and later fail once an older Visual C++ runtime is loaded, as PyQt5's is (reported).
        fixes:
          - {say: "Import torch before any other package, and install the newest Visual C++ Redistributable."}
          - {say: "Or get the command for 2.8.0. Leave out --gpu if you have none:", run: canitorch stack 2.8.0 --platform windows --gpu NAME}

  - kind: system
    patterns:
      - - 'WinError 12[67].{0,400}torch\W+lib\W+\w+\.dll'
        - 'from torch\._C import \*.{0,60}DLL load failed'
    replies:
      - says: Windows cannot load a library that torch needs. Mostly the Visual C++ runtime is missing, or conda's MKL does not fit (reported).
        fixes:
          - {say: "Install the newest Visual C++ Redistributable. With conda, also:", run: conda install -c defaults intel-openmp}
          - {say: "If that does not help:", run: canitorch doctor}

  - kind: mps
    patterns:
      - - MPS does not support \S+ ops? with int64
        - (?:not currently|not current) implemented for the MPS (?:device|backend)
        - Conv(?:Transpose )?3D is not supported on MPS
    replies:
      - says: The MPS backend of your torch lacks this operation. Later releases add many, and none was run here (reported).
        fixes:
          - {say: "Upgrade torch and macOS. This gives the newest for your Mac:", run: canitorch stack --gpu mps}
          - {say: "Or move that call's tensors to the CPU. For an operator that is not implemented, this does so:", run: export PYTORCH_ENABLE_MPS_FALLBACK=1}

  - kind: toolkit
    patterns: ["nvcc fatal ?: Unsupported gpu architecture 'compute_(?P<architecture>\\d+)"]
    replies:
      - says: This nvcc does not know sm_{architecture}, so its CUDA toolkit is of another age than that GPU.
        fixes: [{say: "Install a toolkit and a torch that both have it. This gives the CUDA:", run: "canitorch stack --gpu sm_{architecture}"}]
