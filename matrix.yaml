# The releases that canitorch measures, and how each is set up. See docs/reference/matrix.md.
format: 1
devices: [cpu, cuda]

profiles:
  quick: [1.1.0, 1.3.1, 1.5.1, 1.7.1, latest]
  minors: [each-minor]
  all: [each-release]

# What is installed beside torch. Changing a set rebuilds its environments and measures them again.
pins:
  numpy1: [numpy<2, pytest, setuptools]
  # cpp_extension and torch.compile import pkg_resources here, which later setuptools dropped.
  numpy1-pkg-resources: [numpy<2, pytest, setuptools<70]
  numpy1-cffi: [cffi, numpy<2, pytest, setuptools] # for 0.4's torch.utils.ffi
  current: [numpy, pytest, setuptools]

# Packages that are built for one torch. `pins` are what `try --with NAME` adds on these releases:
# within them each version names its torch, so the resolver finds it. `call` runs compiled code.
companions:
  torchvision:
    - {torch: "<1.0", pins: [torchvision==0.2.1, pillow<7]}
    - {torch: ">=1.0,<1.1", pins: [torchvision==0.2.2.post3, pillow<7]}
    - {torch: ">=1.1,<1.2", pins: [torchvision==0.3.0, pillow<7]}
    - {torch: ">=1.2,<1.4", pins: [torchvision>=0.4, pillow<7]}
    - {torch: ">=1.4", pins: [torchvision>=0.4]}
    - {torch: ">=1.1", call: "torchvision.ops.nms(torch.ones(1, 4), torch.ones(1), 0.5)"}
  torchaudio:
    - {torch: ">=1.3,<2.11", pins: ["torchaudio>=0.3.1,<2.11"]}
    - {torch: ">=1.3,<1.5", pins: [six]}
    - {torch: ">=2.11", pins: [torchaudio>=2.11]}
    - {torch: ">=1.3,<1.10", call: "torchaudio.sox_effects.effect_names()"}
    - torch: ">=1.10"
      call: >-
        torchaudio.functional.rnnt_loss(torch.ones(1, 1, 2, 2), *(torch.ones(shape).int()
        for shape in [(1, 1), 1, 1]), blank=0)

# Each is run beside torch by `census --table libraries`. `use` must do some real work, since an
# import alone shows little, and must fit all of `versions`. Changing it measures them again.
libraries:
  accelerate:
    versions: ">=0.1"
    use: |
      import accelerate, torch
      accelerator, model = accelerate.Accelerator(), torch.nn.Linear(2, 1)
      model, optimizer = accelerator.prepare(model, torch.optim.SGD(model.parameters(), lr=0.1))
      accelerator.backward(model(torch.ones(1, 2)).sum())
      optimizer.step()
  bitsandbytes:
    versions: ">=0.38"
    with_triton: true
    beside: [scipy]
    use: |
      import bitsandbytes, torch
      packed, state = bitsandbytes.functional.quantize_blockwise(torch.ones(4096))
      assert bitsandbytes.functional.dequantize_blockwise(packed, state).sum() > 4000
  diffusers:
    versions: ">=0.3"
    use: |
      import torch
      from diffusers import AutoencoderKL, DiffusionPipeline, UNet2DModel
      model = UNet2DModel(
          sample_size=4, in_channels=1, out_channels=1, layers_per_block=1, block_out_channels=(32,),
          down_block_types=("DownBlock2D",), up_block_types=("UpBlock2D",),
      )
      model(torch.ones(1, 1, 4, 4), 1)["sample"].sum().backward()
  fastai:
    versions: ">=2"
    companions: [torchvision]
    beside: [ipython]
    use: |
      from fastai.test_utils import synth_learner
      synth_learner().fit(1)
  kornia:
    versions: ">=0.2"
    use: |
      import kornia, torch
      image = torch.ones(1, 1, 5, 5, requires_grad=True)
      kornia.filters.gaussian_blur2d(image, (3, 3), (1.0, 1.0)).sum().backward()
  lightning:
    versions: ">=2"
    use: |
      import lightning, torch
      class Model(lightning.LightningModule):
          def training_step(self, batch, index):
              return self.layer(batch).sum()
          def configure_optimizers(self):
              return torch.optim.SGD(self.parameters(), lr=0.1)
      model = Model()
      model.layer = torch.nn.Linear(2, 1)
      lightning.Trainer(max_epochs=1, logger=False).fit(model, torch.utils.data.DataLoader(torch.ones(2, 2)))
  mmengine:
    companions: [torchvision]
    use: |
      import mmengine.runner, torch
      model = torch.nn.Linear(2, 1)
      wrapper = mmengine.optim.build_optim_wrapper(model, {"optimizer": {"type": "SGD", "lr": 0.1}})
      wrapper.update_params(model(torch.ones(1, 2)).sum())
  peft:
    versions: ">=0.3"
    use: |
      import peft, torch, transformers
      config = transformers.BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2)
      model = peft.get_peft_model(transformers.BertModel(config), peft.LoraConfig(target_modules=["query"], lora_alpha=8, lora_dropout=0.0))
      model(input_ids=torch.tensor([[1, 2, 3]]))[0].sum().backward()
  pytorch-lightning:
    versions: ">=0.7"
    use: |
      import pytorch_lightning, torch
      class Model(pytorch_lightning.LightningModule):
          def forward(self, batch):
              return self.layer(batch)
          def training_step(self, batch, index):
              return {"loss": self(batch).sum()}
          def configure_optimizers(self):
              return torch.optim.SGD(self.parameters(), lr=0.1)
      model = Model()
      model.layer = torch.nn.Linear(2, 1)
      pytorch_lightning.Trainer(max_epochs=1, logger=False).fit(model, torch.utils.data.DataLoader(torch.ones(2, 2)))
  sentence-transformers:
    beside: [pillow]
    use: |
      from sentence_transformers import SentenceTransformer, models
      model = SentenceTransformer(modules=[models.BoW(["cat", "dog"]), models.Dense(2, 2)], device="cpu")
      assert model.encode(["a cat"]).shape == (1, 2)
  timm:
    companions: [torchvision]
    beside: [pillow, requests, six]
    use: |
      import timm, torch
      timm.create_model("mnasnet_small", pretrained=False)(torch.ones(2, 3, 32, 32)).sum().backward()
  torch-geometric:
    use: |
      import torch
      from torch_geometric.nn import GCNConv
      GCNConv(2, 2)(torch.ones(2, 2), torch.tensor([[0, 1], [1, 0]])).sum().backward()
  torchdata:
    use: |
      import importlib.util, torchdata
      if importlib.util.find_spec("torchdata.stateful_dataloader"):
          from torchdata.stateful_dataloader import StatefulDataLoader as Source
      else:
          from torchdata.datapipes.iter import IterableWrapper as Source
      assert len(list(Source([1, 2]))) == 2
  torchmetrics:
    versions: ">=0.2"
    use: |
      import torch, torchmetrics
      assert torchmetrics.MeanSquaredError()(torch.ones(2), torch.zeros(2)) == 1
  torchtext:
    versions: ">=0.4"
    use: |
      from torchtext.data.utils import get_tokenizer
      assert get_tokenizer("basic_english")("A b") == ["a", "b"]
  transformers:
    versions: ">=2"
    use: |
      import torch, transformers
      config = transformers.BertConfig(hidden_size=8, num_hidden_layers=1, num_attention_heads=2)
      transformers.BertModel(config)(torch.tensor([[1, 2, 3]]))[0].sum().backward()
  ultralytics:
    versions: ">=8"
    companions: [torchvision]
    use: |
      import os, socket, tempfile, torch
      os.environ["YOLO_CONFIG_DIR"] = tempfile.mkdtemp()
      def offline(*arguments, **options):  # its import calls out, to learn whether it is online
          raise OSError("offline")
      socket.create_connection = socket.getaddrinfo = socket.gethostbyname = offline
      from ultralytics import YOLO
      YOLO("yolov8n.yaml").model.eval()(torch.ones(1, 3, 32, 32))

# What the index and the wheels say, with nothing run: `census --table package_wheels`.
packages:
  # Their names are read, as are those of every library above.
  read: [faster-whisper, huggingface-hub, librosa, numpy, pillow, speechbrain, triton, trl]
  # Of these large catalogues, classes' members and imports from other packages are left out.
  without_members: [diffusers.pipelines, transformers.models]
  # These need a GPU or a compiler, so only their metadata is fetched.
  declared: [deepspeed, flash-attn, mmcv, mmcv-full, torch-scatter, torch-sparse, vllm, xformers]

nightly: {python: "3.12", pins: current, flavours: [130, 132]}

# cuda: the CUDA version of the wheel on the default index (102 is 10.2).
# flavours: those on PyTorch's own index.
releases:
  - {torch: 0.4.0, python: "3.6", pins: numpy1-cffi, source: pytorch, flavours: [80, 90, 91]}
  - {torch: 0.4.1, python: "3.6", pins: numpy1-cffi, source: pytorch, flavours: [80, 90, 92]}
  - {torch: 1.0.0, python: "3.7", pins: numpy1, cuda: 90, flavours: [80, 90, 100]}
  - {torch: 1.0.1, python: "3.7", pins: numpy1, cuda: 90, flavours: [80, 90, 100]}
  - {torch: 1.1.0, python: "3.7", pins: numpy1, cuda: 90, flavours: [90, 100]}
  - {torch: 1.2.0, python: "3.7", pins: numpy1, cuda: 100, flavours: [92, 100]}
  - {torch: 1.3.0, python: "3.7", pins: numpy1, cuda: 101, flavours: [92, 100, 101]}
  - {torch: 1.3.1, python: "3.7", pins: numpy1, cuda: 101, flavours: [92, 100, 101]}
  - {torch: 1.4.0, python: "3.7", pins: numpy1, cuda: 101, flavours: [92, 100, 101]}
  - {torch: 1.5.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [92, 101, 102]}
  - {torch: 1.5.1, python: "3.7", pins: numpy1, cuda: 102, flavours: [92, 101, 102]}
  - {torch: 1.6.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [92, 101, 102]}
  - {torch: 1.7.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [92, 101, 102, 110]}
  - {torch: 1.7.1, python: "3.7", pins: numpy1, cuda: 102, flavours: [92, 101, 102, 110]}
  - {torch: 1.8.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [101, 102, 111]}
  - {torch: 1.8.1, python: "3.7", pins: numpy1, cuda: 102, flavours: [101, 102, 111]}
  - {torch: 1.9.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [102, 111]}
  - {torch: 1.9.1, python: "3.7", pins: numpy1, cuda: 102, flavours: [102, 111]}
  - {torch: 1.10.0, python: "3.7", pins: numpy1, cuda: 102, flavours: [102, 111, 113]}
  - {torch: 1.10.1, python: "3.7", pins: numpy1, cuda: 102, flavours: [102, 111, 113]}
  - {torch: 1.10.2, python: "3.7", pins: numpy1, cuda: 102, flavours: [102, 111, 113]}
  - {torch: 1.11.0, python: "3.10", pins: numpy1-pkg-resources, cuda: 102, flavours: [102, 113, 115]}
  - {torch: 1.12.0, python: "3.10", pins: numpy1-pkg-resources, cuda: 102, flavours: [102, 113, 116]}
  - {torch: 1.12.1, python: "3.10", pins: numpy1-pkg-resources, cuda: 102, flavours: [102, 113, 116]}
  - {torch: 1.13.0, python: "3.10", pins: numpy1-pkg-resources, cuda: 117, flavours: [116, 117]}
  - {torch: 1.13.1, python: "3.10", pins: numpy1-pkg-resources, cuda: 117, flavours: [116, 117]}
  - {torch: 2.0.0, python: "3.10", pins: numpy1-pkg-resources, cuda: 117, flavours: [117, 118]}
  - {torch: 2.0.1, python: "3.10", pins: numpy1-pkg-resources, cuda: 117, flavours: [117, 118]}
  - {torch: 2.1.0, python: "3.10", pins: numpy1-pkg-resources, cuda: 121, flavours: [118, 121]}
  - {torch: 2.1.1, python: "3.10", pins: numpy1-pkg-resources, cuda: 121, flavours: [118, 121]}
  - {torch: 2.1.2, python: "3.10", pins: numpy1-pkg-resources, cuda: 121, flavours: [118, 121]}
  - {torch: 2.2.0, python: "3.10", pins: numpy1, cuda: 121, flavours: [118, 121]}
  - {torch: 2.2.1, python: "3.10", pins: numpy1, cuda: 121, flavours: [118, 121]}
  - {torch: 2.2.2, python: "3.10", pins: numpy1, cuda: 121, flavours: [118, 121]}
  - {torch: 2.3.0, python: "3.10", pins: current, cuda: 121, flavours: [118, 121]}
  - {torch: 2.3.1, python: "3.10", pins: current, cuda: 121, flavours: [118, 121]}
  - {torch: 2.4.0, python: "3.10", pins: current, cuda: 121, flavours: [118, 121, 124]}
  - {torch: 2.4.1, python: "3.10", pins: current, cuda: 121, flavours: [118, 121, 124]}
  - {torch: 2.5.0, python: "3.10", pins: current, cuda: 124, flavours: [118, 121, 124]}
  - {torch: 2.5.1, python: "3.10", pins: current, cuda: 124, flavours: [118, 121, 124]}
  - {torch: 2.6.0, python: "3.10", pins: current, cuda: 124, flavours: [118, 124, 126]}
  - {torch: 2.7.0, python: "3.10", pins: current, cuda: 126, flavours: [118, 126, 128]}
  - {torch: 2.7.1, python: "3.10", pins: current, cuda: 126, flavours: [118, 126, 128]}
  - {torch: 2.8.0, python: "3.10", pins: current, cuda: 128, flavours: [126, 128, 129]}
  - {torch: 2.9.0, python: "3.10", pins: current, cuda: 128, flavours: [126, 128, 130]}
  - {torch: 2.9.1, python: "3.10", pins: current, cuda: 128, flavours: [126, 128, 130]}
  - {torch: 2.10.0, python: "3.10", pins: current, cuda: 128, flavours: [126, 128, 130]}
  - {torch: 2.11.0, python: "3.10", pins: current, cuda: 130, flavours: [126, 128, 130]}
  - {torch: 2.12.0, python: "3.10", pins: current, cuda: 130, flavours: [126, 130, 132]}
  - {torch: 2.12.1, python: "3.10", pins: current, cuda: 130, flavours: [126, 130, 132]}
  - {torch: 2.13.0, python: "3.10", pins: current, cuda: 130, flavours: [126, 130, 132]}
  - {torch: 2.14.0, python: "3.10", pins: current, cuda: 130, flavours: [126, 130, 132]}
  - {torch: 2.14.1, python: "3.10", pins: current, cuda: 130, flavours: [126, 130, 132]}
  - {torch: 2.15.0, python: "3.12", pins: current, cuda: 132, flavours: [130, 132, 134]}
  - {torch: 2.16.0, python: "3.12", pins: current, cuda: 132}
