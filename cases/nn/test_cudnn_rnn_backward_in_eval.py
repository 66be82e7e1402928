"""backward through an RNN in eval mode on CUDA

In eval mode an RNN, LSTM or GRU on the GPU runs cuDNN's inference pass, which keeps nothing for a
backward pass. Saliency maps, attacks and loops that forget to return to train mode all meet this.
The mode that counts is the one during the forward pass, so calling train() just before backward()
does not help.
"""

import pytest
import torch

CASE = {
    "sources": [
        "https://github.com/pytorch/pytorch/issues/37965",
        "https://github.com/meta-pytorch/captum/issues/1159",
        "https://github.com/pytorch/pytorch/issues/5878",
    ],
    "change": "limitation",
    "tags": ["cuda", "rnn"],
    "keywords": ["lstm gradient in eval mode", "integrated gradients lstm", "grad-cam rnn"],
    "signatures": [
        "cudnn RNN backward can only be called in training mode",
        "backward_input can only be called in training mode",
    ],
    "cautions": {
        "test_workaround_train_mode": (
            "Turns the layer's dropout back on, if it has any, so results become random."
        ),
    },
    "reported": [
        {
            "torch": ["1.4.0"],
            "device": "cuda",
            "check": "test_backward_in_eval",
            "status": "error",
            "message": "RuntimeError: cudnn RNN backward can only be called in training mode",
        }
    ],
}


def need_gpu():
    if not torch.cuda.is_available():
        pytest.skip("needs a CUDA device")


def recurrent_layer(device):
    layer = torch.nn.RNN(1, 1, nonlinearity="relu", bias=False)
    for weight in layer.parameters():
        torch.nn.init.constant_(weight, 0.5)
    return layer.to(device).eval()


def input_gradient(layer, device):
    frames = torch.ones(2, 1, 1, device=device, requires_grad=True)
    layer(frames)[0].sum().backward()
    return frames.grad.view(-1).tolist()


def test_backward_in_eval(device="cuda"):
    """Take the input's gradient with the layer in eval mode."""
    need_gpu()
    assert input_gradient(recurrent_layer(device), device) == [0.75, 0.5]


def test_workaround_cudnn_off(device="cuda"):
    """Turn cuDNN off for that pass."""
    need_gpu()
    layer = recurrent_layer(device)
    torch.backends.cudnn.enabled = False
    try:
        assert input_gradient(layer, device) == [0.75, 0.5]
    finally:
        torch.backends.cudnn.enabled = True


def test_workaround_train_mode(device="cuda"):
    """Put the recurrent layer in train mode before the forward pass."""
    need_gpu()
    assert input_gradient(recurrent_layer(device).train(), device) == [0.75, 0.5]
