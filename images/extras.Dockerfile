# The packages of `try --with`, as one layer on a cell's image, which stays as it is.
ARG CELL_IMAGE

FROM ${CELL_IMAGE} AS extras
LABEL org.canitorch.role=build
USER root
ARG PIP_INDEX_URL
COPY images/install-builder.sh images/ca.cr[t] /build/
RUN PATH=${PATH#*:} sh /build/install-builder.sh
COPY src/canitorch/envs/builder /build/builder
ARG PINS
ARG EXTRAS
# One requirement a line, since a marker holds spaces.
RUN set -f && IFS=$(printf '\n ') && IFS=${IFS% } && mkdir /opt/extras \
    && /build/run --prefix /opt/extras extras --environment /opt/cell $PINS $EXTRAS

FROM ${CELL_IMAGE}
COPY --from=extras /opt/extras /opt/extras
ENV PYTHONPATH=/opt/extras PATH=/opt/extras/bin:$PATH
