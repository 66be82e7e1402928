# Errors from 80 public threads, one a repository, that `canitorch why` was not tuned to: 60 that came
# from a version and 20 that did not. An answer that is mended from one of these keeps its
# first score, or the sample measures nothing.
#
# Causes and scores are model-labelled from search excerpts, and no advice was run. Errors are as the
# excerpts give them, with neutral home paths. Some messages occur in several threads.
#
# score       right: the first advice solves it. partly: the right cause or direction, but the first
#             advice would not solve it, or the excerpt leaves that in doubt. other: another cause.
#             none: no answer.
# first_line  The first line of standard output, with the error given as a file.

- source: https://github.com/santi-pdp/segan_pytorch/issues/19
  from_a_version: true
  error: |
    RuntimeError: code is too big
  cause: "Seen on torch 1.0.1, and gone on 0.4.1."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/tdrussell/diffusion-pipe/pull/271
  from_a_version: true
  error: |
    NameError: name 'Replicate' is not defined
  cause: "One release of transformers was at fault; an earlier one, or 4.52.3, runs."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/NVlabs/hymba/issues/6
  from_a_version: true
  error: |
    ImportError: cannot import name 'is_torch_greater_or_equal_than_1_13' from 'transformers.pytorch_utils' (/home/user/.conda/envs/new_baseline_env/lib/python3.10/site-packages/transformers/pytorch_utils.py)
  cause: "transformers 4.48.1 lacks the name, and 4.47.0 has it."
  score: partly # of a far older pin. The choice of pin was mended from this error, so that score stays
  first_line: "transformers.pytorch_utils.is_torch_greater_or_equal_than_1_13 is there in transformers"

- source: https://github.com/MIC-DKFZ/nnUNet/issues/74
  from_a_version: true
  error: |
    module 'torch.nn' has no attribute 'backends'
  cause: "It began with torch 1.3, and the reporter went back to 1.2."
  score: partly
  first_line: "torch.nn.backends needs its own `import torch.nn.backends` on 1.3.0–2.16.0."

- source: https://github.com/CompVis/stable-diffusion/pull/642
  from_a_version: true
  error: |
    ImportError: cannot import name 'SAFE_WEIGHTS_NAME' from 'transformers.utils' (/home/user/miniconda3/envs/ldm/lib/python3.8/site-packages/transformers/utils/__init__.py)
  cause: "diffusers was too new for the pinned transformers; diffusers 0.12.1 runs."
  score: partly
  first_line: "transformers.utils.SAFE_WEIGHTS_NAME is there in transformers 4.23.0–5.27.1, and not in"

- source: https://github.com/schmidt-ju/crat-pred/issues/2
  from_a_version: true
  error: |2
      File "/home/user/ws/code/crat-pred/model/crat_pred.py", line 167, in on_train_epoch_start
        self.trainer.accelerator_backend.setup_optimizers(self.trainer)
    AttributeError: 'Trainer' object has no attribute 'accelerator_backend'
  cause: "A newer Lightning calls the attribute accelerator, and later strategy."
  score: right
  first_line: "If it comes from pytorch-lightning: pytorch_lightning.Trainer.accelerator_backend is there in"

- source: https://github.com/castorini/pygaggle/pull/178
  from_a_version: true
  error: |
    colab cannot import name 'save_state_warning' from 'torch.optim.lr_scheduler'
  cause: "torch 1.8.1 lacks the name, and 1.5.0 runs."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/KarelZhang/RUAS/issues/8
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [3, 12, 1, 1]] is at version 51; expected version 50 instead. Hint: enable anomaly detection to find the operation that failed to compute its gradient, with torch.autograd.set_detect_anomaly(True).
  cause: "The code is for an older torch; use that, or detach the tensor that two losses share."
  score: partly
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/LirongWu/PSC-CPI/issues/1
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [32, 1000, 256]], which is output 0 of ReluBackward0, is at version 1; expected version 0 instead. Hint: the backtrace further above shows the operation that failed to compute its gradient. The variable in question was changed in there or anywhere later. Good luck!
  cause: "Code for torch 1.6.0 changes a ReLU's output in place, which 1.13.0 refuses."
  score: right
  first_line: "The output of ReLU is modified in place (a deliberate change)"

- source: https://github.com/ChrisAllenMing/LtC-MSDA/issues/3
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "train.py", line 114, in <module>
        main()
      File "train.py", line 105, in main
        num = solver.train_gcn_adapt(t, record_file=record_train)
      File "./LtC-MSDA/solver.py", line 348, in train_gcn_adapt
        loss.backward(retain_graph = True)
      File "/home/user/anaconda3/lib/python3.7/site-packages/torch/tensor.py", line 185, in backward
        torch.autograd.backward(self, gradient, retain_graph, create_graph)
      File "/home/user/anaconda3/lib/python3.7/site-packages/torch/autograd/__init__.py", line 127, in backward
        allow_unreachable=True)  # allow_unreachable flag
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [2048]] is at version 2; expected version 1 instead. Hint: enable anomaly detection to find the operation that failed to compute its gradient, with torch.autograd.set_detect_anomaly(True).
  cause: "The code is for an older torch, and runs on 1.1.0."
  score: partly
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/hytseng0509/CrossDomainFewShot/issues/20
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [8, 1]], which is output 0 of TBackward, is at version 2; expected version 1 instead. Hint: enable anomaly detection to find the operation that failed to compute its gradient, with torch.autograd.set_detect_anomaly(True).
  cause: "It fails on torch 1.5.0 and runs on 1.4.0."
  score: partly
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/tsy935/graphs4mer/issues/6
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.LongTensor [588]] is at version 2; expected version 0 instead.
  cause: "torch_geometric was too new; 2.3.0 runs."
  score: other
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/albertpumarola/GANimation/issues/52
  from_a_version: true
  error: |
    raise TypeError("Cannot handle this data type")
    TypeError: Cannot handle this data type
  cause: "Code for torch 0.3.1 was run on a later release, by the maintainer's account."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/naver-airush/NAVER-AI-RUSH/issues/101
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "main_cv.py", line 6, in <module>
        import torchvision
      File "/usr/local/lib/python3.6/dist-packages/torchvision/__init__.py", line 5, in <module>
        from torchvision import models
      File "/usr/local/lib/python3.6/dist-packages/torchvision/models/__init__.py", line 12, in <module>
        from . import detection
      File "/usr/local/lib/python3.6/dist-packages/torchvision/models/detection/__init__.py", line 1, in <module>
        from .faster_rcnn import *
      File "/usr/local/lib/python3.6/dist-packages/torchvision/models/detection/faster_rcnn.py", line 7, in <module>
        from torchvision.ops import misc as misc_nn_ops
      File "/usr/local/lib/python3.6/dist-packages/torchvision/ops/__init__.py", line 1, in <module>
        from .boxes import nms, box_iou
      File "/usr/local/lib/python3.6/dist-packages/torchvision/ops/boxes.py", line 43, in <module>
        @torch.jit._script_if_tracing
    AttributeError: module 'torch.jit' has no attribute '_script_if_tracing'
  cause: "A new torchvision was installed beside an older torch."
  score: right
  first_line: "This torchvision was not built for the torch beside it."

- source: https://github.com/WinnieLaugh/StructuredTriplet/pull/2
  from_a_version: true
  error: |
    AttributeError: module 'torchvision.transforms.functional' has no attribute '_get_image_size'
  cause: "torchvision 0.13.1 no longer has the private name that the code calls."
  score: right
  first_line: "torchvision.transforms.functional._get_image_size is there on torchvision 0.8.1–0.10.1 (torch"

- source: https://github.com/liushuran2/Bayesian_DPA_TISR/issues/1
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "D:\Program\InnovationLAB\Proj_TISR\Bayesian_DPA_TISR-main\test.py", line 19, in <module>
        from mmedit.models.backbones.sr_backbones import DPATISR
      File "D:\Program\InnovationLAB\Proj_TISR\Bayesian_DPA_TISR-main\mmedit\__init__.py", line 30, in <module>
        assert (mmcv_min_version <= mmcv_version <= mmcv_max_version), \
                ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
    AssertionError: mmcv==1.7.2 is used but incompatible. Please install mmcv-full>=(1, 3, 13, 0, 0, 0), <=(1, 6, 0, 0, 0, 0).
  cause: "mmcv 1.7.2 is past the range that the bundled mmedit accepts."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/HuangJunJie2017/BEVDet/issues/235
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "tools/test.py", line 8, in <module>
        from mmcv import Config, DictAction
    ImportError: cannot import name 'Config' from 'mmcv'
  cause: "The code needs mmcv-full 1.x, such as 1.6.0."
  score: right
  first_line: "mmcv 2 moved Config to mmengine, so the code was written for mmcv 1 (reported)."

- source: https://github.com/chongzhou96/MaskCLIP/issues/14
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "tools/test.py", line 11, in <module>
        from mmcv.parallel import MMDataParallel, MMDistributedDataParallel
    ModuleNotFoundError: No module named 'mmcv.parallel'
  cause: "mmcv 2 dropped the module, so the code needs 1.x."
  score: right
  first_line: "mmcv 2 moved parallel to mmengine, so the code was written for mmcv 1 (reported)."

- source: https://github.com/ma-xu/Context-Cluster/issues/32
  from_a_version: true
  error: |
    ImportError: cannot import name 'convert_splitbn_model' from 'timm.models'
  cause: "timm 0.9 lacks the name, and 0.6.12 runs."
  score: right
  first_line: "timm.models.convert_splitbn_model is there in timm 0.1.16–0.6.13, and not in 0.1.1–0.1.14."

- source: https://github.com/XueJiang16/NegLabel/issues/4
  from_a_version: true
  error: |
    from timm.models import create_model, apply_test_time_pool, load_checkpoint, is_model, list_models, set_fast_norm
    ImportError: cannot import name 'apply_test_time_pool' from 'timm.models' (/usr/miniconda3/envs/neglabel/lib/python3.8/site-packages/timm/models/__init__.py)
  cause: "timm was too new; 0.6.13 and 0.8.0.dev0 are each reported to run."
  score: right
  first_line: "timm.models.apply_test_time_pool is there in timm 0.1.1–0.6.13, and not in 0.9.0–1.0.32."

- source: https://github.com/Fannovel16/comfy_controlnet_preprocessors/issues/28
  from_a_version: true
  error: |
    ValueError: mutable default <class 'timm.models.maxxvit.MaxxVitConvCfg'> for field conv_cfg is not allowed: use default_factory
  cause: "timm 0.6.12 has a dataclass that newer Pythons refuse; the reporter took 0.6.7."
  score: right
  first_line: "From Python 3.11 on, a dataclass refuses this default, and your timm is older than that rule."

- source: https://github.com/AGI-Edgerunners/LLM-Adapters/issues/39
  from_a_version: true
  error: |
    The version of PEFT you are using is not compatible, please use a version that is greater than 0.5.0
  cause: "transformers refused the project's old fork of peft; uninstalling peft let the bundled copy run."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/kimhc6028/soft-decision-tree/issues/5
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "D:\soft_decision_tree\main.py", line 53, in <module>
        transforms.Normalize((0.1307,), (0.3081,))
      File "D:\Anaconda\envs\python352\lib\site-packages\torchvision\datasets\mnist.py", line 54, in __init__
        os.path.join(self.root, self.processed_folder, self.training_file))
      File "D:\Anaconda\envs\python352\lib\site-packages\torch\serialization.py", line 267, in load
        return _load(f, map_location, pickle_module)
      File "D:\Anaconda\envs\python352\lib\site-packages\torch\serialization.py", line 420, in _load
        result = unpickler.load()
    AttributeError: Can't get attribute '_rebuild_tensor_v2' on <module 'torch._utils' from 'D:\\Anaconda\\envs\\python352\\lib\\site-packages\\torch\\_utils.py'>
  cause: "torch 0.3.1 read a file from a later release; it takes 0.4.0 or newer."
  score: partly
  first_line: "torch._utils._rebuild_tensor_v2 is there on every measured release, 1.0.0–2.16.0. So `import torch`"

- source: https://github.com/Hanjun-Dai/pytorch_structure2vec/issues/3
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "main.py", line 111, in <module>
        regressor = Regressor()
      File "main.py", line 92, in __init__
        max_lv=cmd_args.max_lv)
      File "/home/user/lab/pytorch_structure2vecLab/pytorch_structure2vec-master/harvard_cep/../s2v_lib/embedding.py", line 35, in __init__
        weights_init(self)
      File "/home/user/lab/pytorch_structure2vecLab/pytorch_structure2vec-master/harvard_cep/../s2v_lib/pytorch_util.py", line 46, in weights_init
        for name, p in m.named_parameters():
      File "/usr/local/lib/python2.7/dist-packages/torch/nn/modules/module.py", line 237, in __getattr__
        return object.__getattr__(self, name)
    AttributeError: type object 'object' has no attribute '__getattr__'
  cause: "Code for torch 0.3.0 was run on 0.1.11."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/facebookresearch/fairseq/issues/159
  from_a_version: true
  error: |
    AttributeError: 'Variable' object has no attribute 'conv_tbc'
  cause: "Code for torch 0.4.0 was run on 0.2.0."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/phybrain/efficientdensenet_crnn/issues/7
  from_a_version: true
  error: |
    AttributeError: module 'torch._C' has no attribute '_cudnn_batch_norm_forward'
  cause: "The code calls a private function of a torch from long before 1.0."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/hezhangsprinter/DCPDN/issues/8
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "demo.py", line 128, in <module>
        netG = net.dehaze(inputChannelSize, outputChannelSize, ngf)
      File "/home/user/dcpdn.pytorch/DCPDN/dehaze22.py", line 540, in __init__
        self.tran_dense=Dense()
      File "/home/user/dcpdn.pytorch/DCPDN/dehaze22.py", line 411, in __init__
        haze_class = models.densenet121(pretrained=True)
      File "build/bdist.linux-x86_64/egg/torchvision/models/densenet.py", line 27, in densenet121
      File "build/bdist.linux-x86_64/egg/torchvision/models/densenet.py", line 213, in __init__
    AttributeError: 'module' object has no attribute 'kaiming_normal_'
  cause: "torchvision was too new for torch 0.3.1; the reporter built a newer torch."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/chanyn/HKRM/issues/4
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "trainval_HKRM.py", line 300, in <module>
        checkpoint = torch.load(load_name)
      File "/home/user/.local/lib/python3.5/site-packages/torch/serialization.py", line 267, in load
        return _load(f, map_location, pickle_module)
      File "/home/user/.local/lib/python3.5/site-packages/torch/serialization.py", line 420, in _load
        result = unpickler.load()
    AttributeError: Can't get attribute '_rebuild_tensor_v2' on <module 'torch._utils' from '/home/user/.local/lib/python3.5/site-packages/torch/_utils.py'>
  cause: "torch 0.3.1 read a checkpoint from a later release; 0.4.0 loads it."
  score: right
  first_line: "torch._utils._rebuild_tensor_v2 is there on every measured release, 1.0.0–2.16.0. So your torch is"

- source: https://github.com/ray075hl/DeepPhotoStyle_pytorch/issues/11
  from_a_version: true
  error: |
    ImportError: cannot import name '_update_worker_pids' from 'torch._C'
  cause: "The code imports a private name, and is for torch 0.4.1."
  score: right
  first_line: "torch._C._update_worker_pids is there on 1.0.0–1.0.1, and not on 1.1.0–2.16.0."

- source: https://github.com/ChaofWang/AWSRN/issues/3
  from_a_version: true
  error: |
    ImportError: cannot import name '_worker_manager_loop'
  cause: "A loader written for torch 0.4.1 was run on 1.0.1; go back, or replace the loader."
  score: right
  first_line: "torch 1.0 and later lack _worker_manager_loop, so the code was written for 0.4.1 or older"

- source: https://github.com/open-mmlab/mmdetection/issues/3636
  from_a_version: true
  error: |
    RuntimeError: version_ <= kMaxSupportedFileFormatVersion INTERNAL ASSERT FAILED at /pytorch/caffe2/serialize/inline_container.cc:132, please report a bug to PyTorch. Attempted to read a PyTorch file with version 3, but the maximum supported version for reading is 2. Your PyTorch installation may be too old. (init at /pytorch/caffe2/serialize/inline_container.cc:132)
    frame #0: c10::Error::Error(c10::SourceLocation, std::string const&) + 0x33 (0x7f6f4172d193 in /usr/local/lib/python3.6/dist-packages/torch/lib/libc10.so)
    frame #1: caffe2::serialize::PyTorchStreamReader::init() + 0x1f5b (0x7f6f44abd9eb in /usr/local/lib/python3.6/dist-packages/torch/lib/libtorch.so)
    frame #2: caffe2::serialize::PyTorchStreamReader::PyTorchStreamReader(std::string const&) + 0x64 (0x7f6f44abec04 in /usr/local/lib/python3.6/dist-packages/torch/lib/libtorch.so)
    frame #3: <unknown function> + 0x6c53a6 (0x7f6f8cd773a6 in /usr/local/lib/python3.6/dist-packages/torch/lib/libtorch_python.so)
    frame #4: <unknown function> + 0x2961c4 (0x7f6f8c9481c4 in /usr/local/lib/python3.6/dist-packages/torch/lib/libtorch_python.so)
    frame #5: _PyCFunction_FastCallDict + 0x35c (0x566ddc in /usr/bin/python3)
    frame #6: /usr/bin/python3() [0x594b71]
    frame #7: /usr/bin/python3() [0x54a325]
    frame #8: /usr/bin/python3() [0x5517c1]
  cause: "torch 1.4 cannot read a checkpoint that 1.6 saved."
  score: right
  first_line: "The file is in a format that is newer than your torch. Files saved on 1.6.0–2.16.0 give this error"

- source: https://github.com/jik876/hifi-gan/issues/2
  from_a_version: true
  error: |
    RuntimeError: version_ <= kMaxSupportedFileFormatVersion INTERNAL ASSERT FAILED at /pytorch/caffe2/serialize/inline_container.cc:132, please report a bug to PyTorch. Attempted to read a PyTorch file with version 3, but the maximum supported version for reading is 2. Your PyTorch installation may be too old. (init at /pytorch/caffe2/serialize/inline_container.cc:132)
    frame #0: c10::Error::Error(c10::SourceLocation, std::string const&) + 0x33 (0x7fec128e9193 in /home/user/six/lib64/python3.6/site-packages/torch/lib/libc10.so)
    frame #1: caffe2::serialize::PyTorchStreamReader::init() + 0x1f5b (0x7fec15c799eb in /home/user/six/lib64/python3.6/site-packages/torch/lib/libtorch.so)
    frame #2: caffe2::serialize::PyTorchStreamReader::PyTorchStreamReader(std::string const&) + 0x64 (0x7fec15c7ac04 in /home/user/six/lib64/python3.6/site-packages/torch/lib/libtorch.so)
    frame #3: <unknown function> + 0x6c53a6 (0x7fec5e13b3a6 in /home/user/six/lib64/python3.6/site-packages/torch/lib/libtorch_python.so)
  cause: "torch 1.4.0 cannot read a checkpoint in the format of a later release."
  score: right
  first_line: "The file is in a format that is newer than your torch. Files saved on 1.6.0–2.16.0 give this error"

- source: https://github.com/iVMCL/AOGNet-v2/issues/1
  from_a_version: true
  error: |
    didn't match because some of the keywords were incorrect: dim
  cause: "torch 1.0.0 refuses the arguments given to var, and 1.1.0 takes them."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/hiyoung123/SoftMaskedBert/issues/4
  from_a_version: true
  error: |
    File "train.py", line 182, in <module>
        trainer.train(train_data_loader, e)
      File "train.py", line 33, in train
        return self.iteration(epoch, train_data)
      File "train.py", line 79, in iteration
        loss.backward(retain_graph=True)
      File "/usr/local/lib/python3.6/dist-packages/torch/tensor.py", line 198, in backward
        torch.autograd.backward(self, gradient, retain_graph, create_graph)
      File "/usr/local/lib/python3.6/dist-packages/torch/autograd/__init__.py", line 100, in backward
        allow_unreachable=True)  # allow_unreachable flag
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.FloatTensor [768]] is at version 3; expected version 2 instead. Hint: enable anomaly detection to find the operation that failed to compute its gradient, with torch.autograd.set_detect_anomaly(True).
  cause: "It fails on torch 1.5.1 and trains on 1.4.0."
  score: partly
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/samuelyu2002/ImVisible/pull/10
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "ImVisible-master/Model/training.py", line 94, in <module>
        loss.backward()
      File "/usr/local/lib/python3.7/dist-packages/torch/_tensor.py", line 307, in backward
        torch.autograd.backward(self, gradient, retain_graph, create_graph, inputs=inputs)
      File "/usr/local/lib/python3.7/dist-packages/torch/autograd/__init__.py", line 156, in backward
        allow_unreachable=True, accumulate_grad=True)  # allow_unreachable flag
    RuntimeError: Found dtype Double but expected Float
  cause: "A newer torch refuses a loss on mixed dtypes; one tensor had to be cast."
  score: right
  first_line: "SmoothL1 loss with a Float prediction and a Double target (a bug)"

- source: https://github.com/AUTOMATIC1111/stable-diffusion-webui/issues/1458
  from_a_version: true
  error: |
    ValueError: The following `model_kwargs` are not used by the model: ['encoder_hidden_states', 'encoder_attention_mask'] (note: typos in the generate arguments will also show up in this list)
  cause: "A new transformers checks the arguments of generate; an older one runs."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/NUS-HPC-AI-Lab/SGL/issues/2
  from_a_version: true
  error: |
    File "/home/user/anaconda3/envs/internvl/lib/python3.9/site-packages/transformers/generation/utils.py", line 2047, in generate
    [rank5]:     result = self._sample(
    [rank5]: TypeError: _sample() missing 1 required positional argument: 'logits_warper'
  cause: "transformers 4.45.2 changed a private signature; the maintainer names 4.44.2."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/mehta-lab/VisCy/pull/174
  from_a_version: true
  error: |
    @torch.amp.custom_fwd(device_type="cuda", cast_inputs=torch.float32)
    AttributeError: module 'torch.amp' has no attribute 'custom_fwd'
  cause: "torch was too old; the project raised its minimum to 2.4.1."
  score: right
  first_line: "torch.amp.custom_fwd is there on 2.4.0–2.16.0, and not on 1.0.0–2.3.1."

- source: https://github.com/Canjie-Luo/MORAN_v2/pull/78
  from_a_version: true
  error: |
    RuntimeError: set_sizes_contiguous is not allowed on Tensor created from .data or .detach()
  cause: "A newer torch refuses to resize through .data, so the fix leaves .data out."
  score: right
  first_line: "x.data.resize_() no longer resizes x (a deliberate change)"

- source: https://github.com/manila95/monolayout/pull/10
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation
  cause: "Releases from 2020 on detect an in-place change that the training loop makes; the loop was changed."
  score: partly
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/TaterTotterson/microWakeWord-Trainer-AppleSilicon/pull/16
  from_a_version: true
  error: |
    Symbol not found: _torch_library_impl
  cause: "torchaudio was newer than torch 2.9.0; the two need the same version."
  score: right
  first_line: "The extension was compiled against another build of torch than yours. The symbol that it needs is"

- source: https://github.com/SeanNaren/deepspeech.pytorch/issues/436
  from_a_version: true
  error: |
    RuntimeError: Failed to parse the argument list of a type annotation: name ‘Optional’ is not defined
  cause: "That commit of torchaudio does not import on torch 1.1; another one does."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/speechbrain/speechbrain/issues/1745
  from_a_version: true
  error: |
    InputType not supported.
  cause: "It fails with torchaudio 0.13.0 and runs with 0.12.1."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/XDynames/SAI-app/issues/15
  from_a_version: true
  error: |
    ERROR: Could not find a version that satisfies the requirement torchaudio==0.8.1 (from versions: 0.11.0, 0.11.0+cpu, 0.11.0+cu102, 0.11.0+cu113, 0.11.0+cu115, 0.11.0+rocm4.3.1, 0.11.0+rocm4.5.2, 0.12.0, 0.12.0+cpu, 0.12.0+cu102, 0.12.0+cu113, 0.12.0+cu116, 0.12.0+rocm5.0, 0.12.0+rocm5.1.1, 0.12.1, 0.12.1+cpu, 0.12.1+cu102, 0.12.1+cu113, 0.12.1+cu116, 0.12.1+rocm5.0, 0.12.1+rocm5.1.1, 0.13.0, 0.13.0+cpu, 0.13.0+cu116, 0.13.0+cu117, 0.13.0+rocm5.1.1, 0.13.0+rocm5.2, 0.13.1, 0.13.1+cpu, 0.13.1+cu116, 0.13.1+cu117, 0.13.1+rocm5.1.1, 0.13.1+rocm5.2, 2.0.0, 2.0.0+cpu, 2.0.0+cu117, 2.0.0+cu118, 2.0.0+rocm5.3, 2.0.0+rocm5.4.2, 2.0.1, 2.0.1+cpu, 2.0.1+cu117, 2.0.1+cu118, 2.0.1+rocm5.3, 2.0.1+rocm5.4.2)
    ERROR: No matching distribution found for torchaudio==0.8.1
  cause: "The pinned torchaudio has no wheel for that Python; the project moved its pin."
  score: right
  first_line: "torchaudio 0.8.1 has wheels for Python 3.6–3.9, on Linux, Linux on Arm, Windows, Mac with Intel."

- source: https://github.com/CharlesShang/DCNv2/issues/6
  from_a_version: true
  error: |
    DCNv2-master/src/cpu/vision.h:2:29: fatal error: torch/extension.h: No such file or directory
  cause: "The extension was built against torch 0.4, and the header needs 1.0."
  score: other
  first_line: "torch 1.0.0–2.16.0 ships torch/extension.h, so the compiler is not told where."

- source: https://github.com/hszhao/PointWeb/issues/11
  from_a_version: true
  error: |2
      File "/home/user/anaconda3/lib/python3.7/site-packages/torch/utils/cpp_extension.py", line 1555, in _run_ninja_build
        raise RuntimeError(message) from e
    RuntimeError: Error compiling objects for extension
  cause: "The extension is for an older torch, and builds on 1.0.0."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/justanhduc/neuralnet-pytorch/issues/8
  from_a_version: true
  error: |
    RuntimeError: Error compiling objects for extension
  cause: "The extension fails to build on torch 1.8.0 and builds on 1.7.1."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/MhLiao/DB/issues/137
  from_a_version: true
  error: |
    No module named 'torch.utils.cpp_extension
  cause: "conda had chosen torch 0.1.12, which is too old to have the module."
  score: right
  first_line: "torch.utils.cpp_extension is there on every measured release, 1.0.0–2.16.0. So your torch is"

- source: https://github.com/r9y9/wavenet_vocoder/issues/54
  from_a_version: true
  error: |
    IndexError: too many indices for array
  cause: "From torch 0.4 a scalar has no dimension to index; .item() replaces .numpy()[0]."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/utkuozbulak/pytorch-cnn-visualizations/issues/9
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "X:/pytorch-cnn-visualizations-master/src/cnn_layer_visualization.py", line 130, in <module>
        layer_vis.visualise_layer_without_hooks()
      File "X:/pytorch-cnn-visualizations-master/src/cnn_layer_visualization.py", line 105, in visualise_layer_without_hooks
        print('Iteration:', str(i), 'Loss:', "{0:.2f}".format(loss.data.numpy()[0]))
    IndexError: too many indices for array
  cause: "From torch 0.4 a loss has no dimension, so the index must go."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/jacobgil/pytorch-zssr/issues/3
  from_a_version: true
  error: |
    train.py:18: UserWarning: nn.init.kaiming_normal is now deprecated in favor of nn.init.kaiming_normal_.
      init.kaiming_normal(m.weight.data, a=0, mode='fan_in')
    Traceback (most recent call last):
      File "train.py", line 118, in <module>
        train(model, img, args.factor, args.num_batches, args.lr, args.crop)
      File "train.py", line 46, in train
        cpu_loss = error.data.cpu().numpy()[0]
    IndexError: too many indices for array
  cause: "From torch 0.4 a loss has no dimension, so the index must go."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/facebookresearch/deepcluster/issues/26
  from_a_version: true
  error: |
    Traceback (most recent call last):
      File "main.py", line 320, in <module>
        main()
      File "main.py", line 181, in main
        loss = train(train_dataloader, model, criterion, optimizer, epoch)
      File "main.py", line 265, in train
        losses.update(loss.data[0], input_tensor.size(0))
    IndexError: invalid index of a 0-dim tensor. Use tensor.item() to convert a 0-dim tensor to a Python number
  cause: "A newer torch refuses an index on a scalar; .item() replaces it."
  score: right
  first_line: "A scalar loss read with loss.data[0] or loss[0] (a deliberate change)"

- source: https://github.com/SashaMalysheva/Pytorch-VAE/pull/1
  from_a_version: true
  error: |
    invalid index of a 0-dim tensor. Use tensor.item() to convert a 0-dim tensor to a Python number
  cause: "A newer torch refuses an index on a scalar; .item() replaces it."
  score: right
  first_line: "A scalar loss read with loss.data[0] or loss[0] (a deliberate change)"

- source: https://github.com/fxia22/pointnet.pytorch/issues/7
  from_a_version: true
  error: |
    IndexError: trying to index 3 dimensions of a 2 dimensional tensor
  cause: "A newer torch drops the dimension that max reduces, so the extra index must go."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/zjysteven/lmms-finetune/issues/64
  from_a_version: true
  error: |
    AttributeError: 'DeepSpeedZeroOptimizer_Stage3' object has no attribute 'train'
  cause: "accelerate was too old for transformers; upgrading both solved it."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/TorchIO-project/torchio/pull/1183
  from_a_version: true
  error: |
    A module that was compiled using NumPy 1.x cannot be run in
    NumPy 2.0.0 as it may crash. To support both 1.x and 2.x
    versions of NumPy, modules must be compiled with NumPy 2.0.
    Some module may need to rebuild instead e.g. with 'pybind11>=2.12'.

    If you are a user of the module, the easiest solution will be to
    downgrade to 'numpy<2' or try to upgrade the affected module.
    We expect that some modules will need time to support NumPy 2.

    Traceback (most recent call last):  File "<stdin>", line 1, in <module>
      File "/Users/user/miniforge3/envs/test/lib/python3.11/site-packages/torch/__init__.py", line 1477, in <module>
        from .functional import *  # noqa: F403
      File "/Users/user/miniforge3/envs/test/lib/python3.11/site-packages/torch/functional.py", line 9, in <module>
        import torch.nn.functional as F
      File "/Users/user/miniforge3/envs/test/lib/python3.11/site-packages/torch/nn/__init__.py", line 1, in <module>
        from .modules import *  # noqa: F403
      File "/Users/user/miniforge3/envs/test/lib/python3.11/site-packages/torch/nn/modules/__init__.py", line 35, in <module>
  cause: "torch 2.2 was built for NumPy 1; the project capped NumPy below 2."
  score: right
  first_line: "Your torch was built for NumPy 1, and NumPy 2 is installed. torch 1.7.1–2.2.2 cannot use NumPy 2,"

- source: https://github.com/ai2cm/ace/issues/378
  from_a_version: true
  error: |2
      File "/home/user/ace/fme/fme/ace/inference/inference.py", line 73, in get_initial_condition
        initial_condition[name] = torch.tensor(ds[name].values).to(fme.get_device())
    RuntimeError: Could not infer dtype of numpy.float32
  cause: "That torch was built for NumPy 1, and runs once NumPy is below 2."
  score: right
  first_line: "Most likely NumPy 2 is installed. torch 1.7.1–2.2.2 cannot use NumPy 2, and 2.3.0–2.16.0 can."

- source: https://github.com/mosaicml/llm-foundry/issues/215
  from_a_version: true
  error: |
    Traceback (most recent call last):
    ...
    RuntimeError: Cannot writeback when the parameter shape changes
    Expects torch.Size([1769472]) but got torch.Size([2304, 768])
    ERROR:composer.cli.launcher:Rank 0 crashed with exit code 1.
  cause: "Code for torch 1.13 was run on torch 2, with FSDP on one GPU."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/Veason-silverbullet/NNR/issues/3
  from_a_version: true
  error: |
    RuntimeError: one of the variables needed for gradient computation has been modified by an inplace operation: [torch.cuda.FloatTensor [400, 1]], which is output 0 of TBackward, is at version 2; expected version 1 instead. Hint: the backtrace further above shows the operation that failed to compute its gradient. The variable in question was changed in there or anywhere later. Good luck!
  cause: "An in-place addition ran on torch 1.9.0 and fails on 1.10.1; it was made out of place."
  score: other
  first_line: "An optimizer step between two backward passes (a caller's mistake)"

- source: https://github.com/pytorch/pytorch/issues/14050
  from_a_version: true
  error: |
    terminate called after throwing an instance of 'c10::Error'
      what():  file_format_version >= kMinSupportedFileFormatVersion ASSERT FAILED at /pytorch/caffe2/serialize/inline_container.h:215, please report a bug to PyTorch. Attempted to read a PyTorch file with version 1, but the minimum supported version for reading is 2. Your PyTorch script module file is too old. Please re-export it again. (readAndValidateFileHeader at /pytorch/caffe2/serialize/inline_container.h:215)
    frame #0: std::function<std::string ()>::operator()() const + 0x11 (0x7f204dc3aca1 in /home/user/mnist-torch-script-test/libtorch/lib/libc10.so)
  cause: "A newer libtorch refuses a module that an older nightly traced; the older libtorch loads it."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/huggingface/finetrainers/issues/71
  from_a_version: false
  error: |
    cannot import name 'export_to_video' from 'diffusers'
  cause: "An example imported from diffusers a name that is in diffusers.utils."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/cgpotts/cs224u/pull/139
  from_a_version: false
  error: |
    ERROR: Could not find a version that satisfies the requirement torch==2.1.2+${DEVICE} (from versions: 1.11.0, 1.12.0, 1.12.1, 1.13.0, 1.13.1, 2.0.0, 2.0.1, 2.1.0, 2.1.1, 2.1.2, 2.2.0)
    ERROR: No matching distribution found for torch==2.1.2+${DEVICE}
  cause: "A variable in the requirement was never expanded."
  score: other # of an answer about wheels. A rule was written from this error, so that score stays
  first_line: "The requirement holds the variable DEVICE, and nothing has filled it in."

- source: https://github.com/WisconsinAIVision/yolact_edge/issues/90
  from_a_version: false
  error: |
    RuntimeError: stack expects a non-empty TensorList
  cause: "The calibration images had not been downloaded."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/ericsun99/Shufflenet-v2-Pytorch/issues/6
  from_a_version: false
  error: |
    pickle.UnpicklingError: invalid load key
  cause: "The checkpoint's download was incomplete."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/uof1745-cmd/PCN/issues/13
  from_a_version: false
  error: |2
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torchvision\models\vgg.py", line 467, in vgg19
        return _vgg("E", False, weights, progress, **kwargs)
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torchvision\models\vgg.py", line 105, in _vgg
        model.load_state_dict(weights.get_state_dict(progress=progress))
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torchvision\models\_api.py", line 66, in get_state_dict
        return load_state_dict_from_url(self.url, progress=progress)
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torch\hub.py", line 735, in load_state_dict_from_url
        return torch.load(cached_file, map_location=map_location)
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torch\serialization.py", line 795, in load
        return _legacy_load(opened_file, map_location, pickle_module, **pickle_load_args)
      File "D:\DownloadProject\PCN\venv\lib\site-packages\torch\serialization.py", line 1020, in _legacy_load
        typed_storage._storage._set_from_file(
    RuntimeError: unexpected EOF, expected 2138096 more bytes. The file might be corrupted.
  cause: "The cached file of weights is cut short."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/sgrvinod/a-PyTorch-Tutorial-to-Object-Detection/issues/14
  from_a_version: false
  error: |
    RuntimeError: The size of tensor a (0) must match the size of tensor b (4) at non-singleton dimension 1
  cause: "The reporter's own data was faulty."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/puigalex/deteccion-objetos-video/issues/5
  from_a_version: false
  error: |
    Traceback (most recent call last):
      File "train.py", line 105, in <module>
        loss, outputs = model(imgs, targets)
      File "C:\Users\user\AppData\Roaming\Python\Python35\site-packages\torch\nn\modules\module.py", line 489, in __call__
        result = self.forward(*input, **kwargs)
      File "C:\Users\user\Code\deteccion-objetos-video-2\models.py", line 259, in forward
        x, layer_loss = module[0](x, targets, img_dim)
      File "C:\Users\user\AppData\Roaming\Python\Python35\site-packages\torch\nn\modules\module.py", line 489, in __call__
        result = self.forward(*input, **kwargs)
      File "C:\Users\user\Code\deteccion-objetos-video-2\models.py", line 188, in forward
        ignore_thres=self.ignore_thres,
      File "C:\Users\user\Code\deteccion-objetos-video-2\utils\utils.py", line 315, in build_targets
        tcls[b, best_n, gj, gi, target_labels] = 2
    RuntimeError: index 15 is out of bounds for dim with size 2
  cause: "A label of 15 was given to a model with two classes."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/haitongli/knowledge-distillation-pytorch/issues/19
  from_a_version: false
  error: |
    RuntimeError: size mismatch, m1: [2 x 2048], m2: [512 x 2] at
  cause: "The reporter's images give more features than the linear layer takes."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/hli2020/feature_intertwiner/issues/3
  from_a_version: false
  error: |
    KeyError: 'Non-existent config key: TRN'
  cause: "The reporter's configuration had a key that the project does not know."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/gmayday1997/SceneChangeDet/issues/27
  from_a_version: false
  error: |2
        return self.scale * x * x.pow(2).sum(dim).clamp(min=1e-12).rsqrt().expand_as(x)
    RuntimeError: The expanded size of the tensor (512) must match the existing size (4) at non-singleton dimension 1.  Target sizes: [4, 512, 51, 51].  Tensor sizes: [4, 51, 51]
  cause: "The layer works only with a batch of one."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/ThereforeGames/txt2mask/pull/21
  from_a_version: false
  error: |
    RuntimeError: The size of tensor a (4) must match the size of tensor b (3) at non-singleton dimension 0
  cause: "The script's batch mode passed an input of the wrong shape."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/huangkuns/wireframe/issues/11
  from_a_version: false
  error: |
    RuntimeError: The size of tensor a (10) must match the size of tensor b (2) at non-singleton dimension 1
  cause: "The loader and the loss work only with a batch of one."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/robbyant-research/CoDeF/issues/56
  from_a_version: false
  error: |
    RuntimeError: Sizes of tensors must match except in dimension 1. Expected size 2916000 but got size 29160000 for tensor number 1 in the list.
  cause: "The code works only with a batch of one."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/coqui-ai/TTS/issues/2684
  from_a_version: false
  error: |
    RuntimeError: The following operation failed in the TorchScript interpreter.
  cause: "The GPU ran out of memory at that batch size."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/XPFly1989/FCRN/issues/3
  from_a_version: false
  error: |
    RuntimeError: running_mean should contain 256 elements not 512
  cause: "The two loaders had different batch sizes, and the model needs one."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/foolwood/DaSiamRPN/issues/26
  from_a_version: false
  error: |
    RuntimeError: invalid argument 2: size '[20 x 256 x 4 x 4]' is invalid for input with 163840 elements at /pytorch/aten/src/TH/THStorage.cpp:84
  cause: "The test code works only with a batch of one."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/researchmm/TTSR/issues/20
  from_a_version: false
  error: |
    RuntimeError: Given groups=1, weight of size 3 3 1 1, expected input[1, 4, 684, 512] to have 3 channels, but got 4 channels instead
  cause: "The image had an alpha channel."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/microsoft/table-transformer/issues/150
  from_a_version: false
  error: |
    RuntimeError: The size of tensor a (4) must match the size of tensor b (3) at non-singleton dimension 0
  cause: "The image had an alpha channel."
  score: none
  first_line: "No known case matches this."

- source: https://github.com/birkhoffkiki/GPFM/pull/6
  from_a_version: false
  error: |
    RuntimeError: Input type (torch.FloatTensor) and weight type (torch.cuda.FloatTensor) should be the same or input should be a MKLDNN tensor and weight is a dense tensor
  cause: "The input was on the CPU and the model on the GPU."
  score: right
  first_line: "A convolution whose input and weight are on different devices (a caller's mistake)"

- source: https://github.com/HRNet/HigherHRNet-Human-Pose-Estimation/issues/20
  from_a_version: false
  error: |
    RuntimeError: Expected object of device type cuda but got device type cpu for argument #1 'self' in call to _thnn_conv2d_forward
  cause: "With distributed training off, the model and its input were on different devices."
  score: none
  first_line: "No known case matches this."
