"""The package that provides a module. No other name is ever suggested: a stranger may own it."""

_NAMED_AS_IMPORTED = """accelerate albumentations allennlp basicsr bitsandbytes botorch captum
    catalyst datasets deepspeed dgl diffusers dill easydict einops evaluate fairscale fairseq fastai
    fastcore faster_whisper fire flair fsspec gpytorch gradio gym gymnasium h5py huggingface_hub
    hypothesis imageio imgaug joblib kornia librosa lightning loguru matplotlib mmcv mmdet mmengine
    mmpose monai moviepy nerfacc networkx nibabel nltk numba numpy ogb omegaconf onnx onnxruntime
    open3d opt_einsum optimum optuna pandas parameterized peft psutil pycocotools pydantic
    pytorch_lightning ray requests resampy rich safetensors scipy seaborn
    segmentation_models_pytorch sentence_transformers sentencepiece six smplx soundfile spacy
    speechbrain stable_baselines3 sympy tabulate tensorboard tensorboardX tensordict tensorflow
    termcolor tianshou timm tokenizers torch_geometric torchao torchaudio torchdata torchdiffeq
    torchinfo torchio torchmeta torchmetrics torchrl torchtext torchvision tqdm transformers trimesh
    triton trl typing_extensions ultralytics unsloth vllm wandb whisperx xformers yacs"""
DISTRIBUTIONS = {name: name.replace("_", "-") for name in _NAMED_AS_IMPORTED.split()} | {
    "cv2": "opencv-python",
    "hydra": "hydra-core",
    "ignite": "pytorch-ignite",
    "IPython": "ipython",
    "mmseg": "mmsegmentation",
    "open_clip": "open-clip-torch",
    "PIL": "pillow",
    "pyro": "pyro-ppl",
    "SimpleITK": "simpleitk",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}
# Well known, and mostly installed from their repositories, and not from the index.
BUILT_FROM_SOURCE = (
    "MinkowskiEngine",
    "apex",
    "detectron2",
    "kaolin",
    "pytorch3d",
    "spconv",
    "torchsparse",
)
