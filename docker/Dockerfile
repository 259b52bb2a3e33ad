# The compilers and QEMU. The harness passes the packages, from its architecture tables and the
# subjects' manifests, and supplies relay.c, which lives beside the class that talks to it.
ARG BASE_IMAGE=debian:12-slim
FROM ${BASE_IMAGE} AS runner
ENV LANG=C.UTF-8
ARG DEBIAN_FRONTEND=noninteractive

# Those of the run's architectures, so that its images share this layer.
ARG TOOLCHAIN_PACKAGES
RUN apt-get -qq update --error-on=any \
    && apt-get -q install -y --no-install-recommends gcc libc6-dev ${TOOLCHAIN_PACKAGES} \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb

# A name such as libfoo-dev:arm64 brings in its architecture.
ARG EXTRA_PACKAGES
RUN [ -n "${EXTRA_PACKAGES}" ] || exit 0; \
    for package in ${EXTRA_PACKAGES}; do \
        case ${package} in *:*) dpkg --add-architecture "${package#*:}" ;; esac; \
    done \
    && apt-get -qq update \
    && apt-get -q install -y --no-install-recommends ${EXTRA_PACKAGES} \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb

COPY relay.c /usr/local/src/
RUN gcc -O2 -o /usr/local/bin/switchcheck-relay /usr/local/src/relay.c

# switchcheck itself, for a machine that has only Docker. scripts/release.sh builds it.
FROM runner AS switchcheck
RUN apt-get -qq update \
    && apt-get -q install -y --no-install-recommends cmake make \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
ADD switchcheck.tar.gz /usr/local/
# Any user may run it.
ENV SWITCHCHECK_CACHE=/tmp/switchcheck
WORKDIR /work
ENTRYPOINT ["switchcheck"]
