"""One call for each operator: `arguments: names`, with the tensors of inputs.py.

After `|` come the arguments for releases on which those before it raise TypeError.
A change here needs a new METHOD in census/model.py.
"""

from typing import Dict, List

FUNCTIONS_AND_METHODS = """
x: abs acos acosh angle asin asinh atan atanh ceil conj cos cosh deg2rad digamma erf erfc erfinv
x: exp exp2 expm1 floor frac i0 lgamma log log10 log1p log2 logit neg rad2deg reciprocal round
x: rsqrt sgn sigmoid sign signbit sin sinc sinh sqrt square tan tanh trunc nan_to_num relu
x: isfinite isinf isnan logical_not bitwise_not clone t flatten squeeze diag diagonal diag_embed
x: tril triu trace sum prod mean std var max min argmax argmin median nanmedian nansum nanmean
x: all any norm count_nonzero nonzero unique unique_consecutive sort argsort mode diff unbind
x: inverse pinverse det logdet slogdet cholesky qr svd eig symeig lu matrix_exp rot90 cov corrcoef
x: aminmax
x, y: add sub mul div true_divide floor_divide remainder fmod pow atan2 hypot maximum minimum
x, y: fmax fmin eq ne lt le gt ge equal allclose isclose logical_and logical_or logical_xor
x, y: bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift gcd lcm copysign
x, y: logaddexp xlogy heaviside nextafter mm matmul kron dist inner
y, x: solve lstsq
x, tri: triangular_solve cholesky_solve
tri: cholesky_inverse
x, y, y: addcmul addcdiv addmm
x, y, 0.5: lerp
x, y, 1: cross
v, v: dot vdot outer ger
x, v: mv
v, x, v: addmv
x, v, v: addr
batch, batch: bmm
batch, batch, batch: baddbmm
x, batch, batch: addbmm
x, 1: cumsum cumprod cummax cummin logcumsumexp logsumexp softmax log_softmax amax amin unsqueeze
x, 1: roll repeat_interleave
x, 2: topk kthvalue chunk split matrix_power tensor_split
x, 0, 1: transpose movedim
x, 1, 2: clamp clip
x, 0, 0, 2: narrow
x, 2, 0, 1: renorm
x, 0.5: quantile
x, [0]: flip
x, (9,): reshape
x, (1, 0): permute
x, (2, 1): tile
x, 0, i: index_select
x, 0, ij: gather
x, i: take
x, ij, 1: take_along_dim
x, mask: masked_select
x, mask, 1: masked_fill
x, mask, y: masked_scatter
x, 0, ij, y: scatter scatter_add
x, 0, ij, y, "amax": scatter_reduce
x, 0, i, y: index_add index_copy
x, 0, i, 1: index_fill
x, (i,), y, True: index_put
v: bincount histc
v, 2: multinomial
p: bernoulli
wave, 8, return_complex=True | wave, 8: stft
"""
TORCH = """
[x, y]: cat stack hstack vstack dstack column_stack
mask, x, y: where
"ij,jk->ik", x, y: einsum
x, y, 1: tensordot
x, y: cdist complex polar isin block_diag broadcast_tensors chain_matmul normal
v, v: searchsorted bucketize meshgrid cartesian_prod
x: std_mean var_mean zeros_like ones_like rand_like randn_like poisson real imag view_as_real
x: matrix_rank trapezoid
x, 1: full_like
spectrum: view_as_complex
wave, 1: rfft
spectrum, 1: fft ifft irfft
3, **made: zeros ones empty eye arange rand randn randperm hann_window hamming_window
(3,), 1, **made: full
0, 2, (3,), **made: randint
0, 2, 3, **made: linspace logspace
"""
TENSOR = """
x: contiguous tolist float long half zero_ normal_ uniform_ bernoulli_ exponential_ random_
x: relu_ sigmoid_ to_sparse
x, y: add_ sub_ mul_ div_ copy_
x, y, y: addcmul_ addcdiv_
x, y, 0.5: lerp_
x, 1: fill_ fill_diagonal_
x, 1, 2: clamp_
x, 9: view
x, 2, 3, 3: expand
x, 2, 1: repeat
x, 0, 2, 1: unfold
x, mask, 1: masked_fill_
x, 0, ij, y: scatter_ scatter_add_
x, 0, i, y: index_add_
x, (i,), y: index_put_
"""
FUNCTIONAL = """
x: relu relu6 elu selu celu gelu silu mish leaky_relu rrelu hardtanh hardswish hardsigmoid
x: hardshrink softshrink tanhshrink softplus softsign logsigmoid sigmoid tanh normalize
x: dropout alpha_dropout gumbel_softmax pdist one_hot
x, 1: softmax log_softmax softmin
x, 1, 0: threshold
x, v: prelu
seq: glu instance_norm
x, y, v: linear
x, y, batch: bilinear
i, x: embedding
ij, x: embedding_bag
seq, k1: conv1d conv_transpose1d
img, k2: conv2d conv_transpose2d grid_sample
vol, k3: conv3d conv_transpose3d
seq, 2: avg_pool1d max_pool1d adaptive_avg_pool1d adaptive_max_pool1d
img, 2: avg_pool2d max_pool2d adaptive_avg_pool2d adaptive_max_pool2d
img, 2: unfold pixel_unshuffle group_norm local_response_norm
vol, 2: avg_pool3d max_pool3d adaptive_avg_pool3d adaptive_max_pool3d
img, 2, 2: lp_pool2d
img: dropout2d
seq, (2, 4), (1, 2): fold
deep, 2: pixel_shuffle
img, pair, pair, training=True: batch_norm
x, (3,): layer_norm rms_norm
img, (1, 1, 1, 1): pad
img, size=(6, 6), mode="bilinear", align_corners=False: interpolate
img, size=(8, 8): upsample
theta, (1, 1, 2, 2): affine_grid
heads, heads, heads: scaled_dot_product_attention
x, y: cosine_similarity pairwise_distance mse_loss l1_loss smooth_l1_loss huber_loss kl_div
x, y: poisson_nll_loss soft_margin_loss hinge_embedding_loss
x, i: cross_entropy nll_loss multi_margin_loss
p, p: binary_cross_entropy binary_cross_entropy_with_logits multilabel_soft_margin_loss
x, y, ones: cosine_embedding_loss
v, v, ones: margin_ranking_loss
x, y, p: triplet_margin_loss gaussian_nll_loss
batch, ij[:, :1] * 0 + 1, (2, 2, 2), (1, 1, 1): ctc_loss
"""
LINALG = """
x: norm vector_norm matrix_norm det slogdet cond matrix_rank cholesky cholesky_ex qr lu lu_factor
x: eig eigvals eigh eigvalsh svd svdvals inv inv_ex pinv matrix_exp
x, y: solve lstsq cross vecdot matmul
tri, y, upper=True: solve_triangular
x, 2: matrix_power
[x, y, y]: multi_dot
"""
FFT = """
y: fft ifft fft2 ifft2 fftn ifftn rfft irfft rfft2 irfft2 rfftn irfftn hfft ihfft
y: fftshift ifftshift
"""
SPECIAL = """
x: expit erfcx entr gammaln i0e i1 ndtr ndtri
x, y: xlog1py zeta gammainc
"""
TABLES = [
    ("torch", FUNCTIONS_AND_METHODS + TORCH),
    ("torch.Tensor", FUNCTIONS_AND_METHODS + TENSOR),
    ("torch.nn.functional", FUNCTIONAL),
    ("torch.linalg", LINALG),
    ("torch.special", SPECIAL),
    ("torch.fft", FFT),  # last: importing it hides the function torch.fft of 1.7
]


def samples() -> Dict[str, List[str]]:
    """By the operator's full name, its arguments as source text."""
    found = {}
    for owner, table in TABLES:
        for line in filter(None, table.split("\n")):
            arguments, _, names = line.rpartition(": ")
            for name in names.split():
                found[owner + "." + name] = arguments.split(" | ")
    return found
