# From the top of the repository: docker build -f deploy/Dockerfile -t assay .

ARG BASE=python:3.14-slim

FROM $BASE AS build
ARG EXTRAS=charts,mongodb,mysql,oracle,redis,sqlserver
WORKDIR /src
COPY . .
RUN python -m venv --without-pip /opt/assay
RUN python -m pip --python /opt/assay/bin/python install --no-cache-dir --constraint constraints.txt ".[$EXTRAS]"

FROM $BASE
RUN useradd --uid 65532 --user-group --home-dir /tmp --no-create-home assay \
    && install --directory --owner assay --group assay --mode 700 /var/lib/assay
COPY --from=build /opt/assay /opt/assay
ENV PATH=/opt/assay/bin:$PATH ASSAY_HOME=/var/lib/assay HOME=/tmp
# A number, so that kubelet can tell that it is not root.
USER 65532:65532
ENTRYPOINT ["assay"]
CMD ["--help"]
