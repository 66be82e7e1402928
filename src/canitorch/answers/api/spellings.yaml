# Names as people type them. The site gets this table too, so a pattern must mean the same in
# JavaScript. The lists are model-written.

# Each pattern in turn is replaced by its groups, joined with dots.
rewrites:
- '^@(.*)'
- '^from +([\w.]+) +import +\(? *(\w+).*'
- '^import +([\w.]+).*'
- '^([^(]*)\(.*'
- '^\.(.*?)\s*$'

keyword: '(?:^|[(,] *)(\w+) *=(?!=)'

# The first part of a dotted name.
modules: {F: torch.nn.functional, dist: torch.distributed, th: torch}

# Where a name that does not start with its package is looked for, in this order.
owners: [torch, torch.nn, torch.nn.functional, torch.Tensor, torch.optim, torch.utils,
  torch.utils.data, torchvision, torchvision.transforms, torchaudio]

# The last part of a name, in lower case.
short:
  sdpa: scaled_dot_product_attention
  mha: MultiheadAttention
  ddp: DistributedDataParallel
  fsdp: FullyShardedDataParallel
  bce: binary_cross_entropy
  mse: mse_loss
  nll: nll_loss

# Whole questions, in lower case. Other words are joined: "layer norm" is layer_norm.
phrases:
  matrix multiplication: torch.matmul
  matrix multiply: torch.matmul
  matrix product: torch.matmul
  batched matrix multiplication: torch.bmm
  dot product: torch.dot
  outer product: torch.outer
  cross product: torch.cross
  matrix inverse: torch.linalg.inv
  pseudo inverse: torch.linalg.pinv
  determinant: torch.linalg.det
  eigenvalues: torch.linalg.eig
  eigenvectors: torch.linalg.eig
  least squares: torch.linalg.lstsq
  singular value decomposition: torch.linalg.svd
  fourier transform: torch.fft.fft
  standard deviation: torch.std
  variance: torch.var
  square root: torch.sqrt
  absolute value: torch.abs
  cumulative sum: torch.cumsum
  concatenation: torch.cat
  convolution: torch.nn.Conv2d
  transposed convolution: torch.nn.ConvTranspose2d
  batch normalization: torch.nn.BatchNorm2d
  layer normalization: torch.nn.LayerNorm
  attention: torch.nn.functional.scaled_dot_product_attention
  flash attention: torch.nn.functional.scaled_dot_product_attention
  mean squared error: torch.nn.functional.mse_loss
  mixed precision: torch.autocast
  gradient clipping: torch.nn.utils.clip_grad_norm_
  gradient checkpointing: torch.utils.checkpoint.checkpoint
  random seed: torch.manual_seed
  torchscript: torch.jit
  zero_grad: torch.optim.Optimizer.zero_grad
  zero grad: torch.optim.Optimizer.zero_grad
