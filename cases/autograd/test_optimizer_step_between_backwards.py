"""An optimizer step between two backward passes

A GAN loop steps the discriminator and then backpropagates the generator's loss through the same
forward pass. The step has overwritten weights that this backward pass needs. Old releases did not
notice and silently used the new weights, giving a wrong gradient, so going back to one only hides
the mistake. Any other in-place edit of a saved tensor gives a similar message.
"""

import torch

CASE = {
    "sources": ["https://github.com/MorvanZhou/PyTorch-Tutorial/issues/89"],
    "change": "misuse",
    "tags": ["silent", "in-place", "gan"],
    "keywords": [
        "gan inplace operation error",
        "retain_graph optimizer step",
        "two optimizers one forward pass",
        "wrong generator gradient",
    ],
    "signatures": [
        "modified by an inplace operation: [torch.*Tensor [*]] is at version",
        "modified by an inplace operation: [torch.*Tensor [*]], which is output 0 of "
        "TBackward*, is at version",
        "modified by an inplace operation: [torch.*Tensor [*]], which is output 0 of "
        "AsStrided*, is at version",
        "assert [[-0.75, -0.75]] == [[-1.0, -1.0]]",
    ],
    "cautions": {
        "test_workaround_forward_again": (
            "The generator's gradient then comes from the updated discriminator, which is "
            "another training rule."
        ),
    },
}


def setup_gan(device):
    critic = torch.nn.Linear(2, 1).to(device)
    critic.weight.data.fill_(1.0)
    fake = torch.ones(1, 2, device=device, requires_grad=True)
    return critic, fake, torch.optim.SGD(critic.parameters(), lr=0.25)


def generator_gradient(score, fake):
    return torch.autograd.grad(-score, fake, retain_graph=True)[0].tolist()


def test_step_first(device="cpu"):
    """Step a Linear critic, then backpropagate through its earlier output."""
    critic, fake, optimizer = setup_gan(device)
    score = critic(fake).sum()
    score.backward(retain_graph=True)
    optimizer.step()
    assert generator_gradient(score, fake) == [[-1.0, -1.0]]


def test_step_first_bare_weight(device="cpu"):
    """The same with a weight that is used directly, which words the error differently."""
    critic, fake, optimizer = setup_gan(device)
    score = (fake * critic.weight).sum()
    score.backward(retain_graph=True)
    optimizer.step()
    assert generator_gradient(score, fake) == [[-1.0, -1.0]]


def test_workaround_step_last(device="cpu"):
    """Compute both gradients before any step."""
    critic, fake, optimizer = setup_gan(device)
    score = critic(fake).sum()
    score.backward(retain_graph=True)
    gradient = generator_gradient(score, fake)
    optimizer.step()
    assert (gradient, critic.weight.tolist()) == ([[-1.0, -1.0]], [[0.75, 0.75]])


def test_workaround_forward_again(device="cpu"):
    """Train the critic on fake.detach(), and run it again for the generator."""
    critic, fake, optimizer = setup_gan(device)
    critic(fake.detach()).sum().backward()
    optimizer.step()
    assert generator_gradient(critic(fake).sum(), fake) == [[-0.75, -0.75]]
