# One cell of the matrix, CPU or CUDA. From the repository's root:
#
#   docker build -f images/Dockerfile -t torch-1.3.1 \
#     --build-arg TORCH=1.3.1 --build-arg PYTHON=3.7 --build-arg PINS="numpy<2 pytest setuptools" .
#
# `canitorch cells` gives each release's Python and pins. For CUDA, add VARIANT=stock: the wheels
# carry their CUDA runtime, so the image needs only the host's driver.
ARG BASE_IMAGE=python:3.11-slim-bookworm

# Index, proxy and certificate settings reach this stage and the next, and never the last.
FROM ${BASE_IMAGE} AS interpreter
LABEL org.canitorch.role=build
ARG PIP_INDEX_URL
ARG CANITORCH_PYTORCH_INDEX
ENV PIP_INDEX_URL=${PIP_INDEX_URL} CANITORCH_PYTORCH_INDEX=${CANITORCH_PYTORCH_INDEX}
# images/ca.crt, a certificate bundle of your own, may be absent.
COPY images/install-builder.sh images/ca.cr[t] /build/
RUN sh /build/install-builder.sh
COPY src/canitorch/envs/builder /build/builder
ARG PYTHON
RUN /build/run --prefix /opt/python interpreter "$PYTHON" \
    && /opt/python/bin/python -m compileall -q -x '/tests?/' /opt/python/lib/python3.*/

FROM interpreter AS environment
ARG TORCH
ARG PINS
ARG VARIANT=slim
# Such as cpu or cu118, to take torch from PyTorch's own index.
ARG FLAVOUR
RUN set -f && /build/run --prefix /opt/cell environment --interpreter /opt/python \
    --torch "$TORCH" --variant "$VARIANT" --flavour "$FLAVOUR" $PINS

FROM ${BASE_IMAGE}
LABEL org.canitorch.role=cell
COPY --from=interpreter /opt/python /opt/python
COPY --from=environment /opt/cell /opt/cell
ENV PATH=/opt/cell/bin:$PATH LC_ALL=C.UTF-8 HOME=/tmp USER=nobody
USER 65534:65534
WORKDIR /tmp
CMD ["python"]
