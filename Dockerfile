# docs/guides/daemon.md says how to run this.
FROM python:3.13-slim-bookworm

# tini reaps what git and the repo's Python leave behind.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --home-dir /data --uid 1000 cronograph

ARG EXTRAS=local,mcp,postgres
COPY . /opt/cronograph
RUN pip install --no-cache-dir --constraint /opt/cronograph/constraints.txt "/opt/cronograph[${EXTRAS}]"

USER 1000
WORKDIR /data
# `docker exec ... pip install` puts a repo's dependencies here. A running Python sees them only if the folder was there.
RUN mkdir --parents "$(python -m site --user-site)"
VOLUME /data
ENV CRONOGRAPH_HOME=/data/state
ENTRYPOINT ["tini", "--", "cronograph"]
# Docker passes ${REPO_URL} on as it is. The daemon fills it in, which keeps the URL out of its arguments.
CMD ["daemon", "--repo", "${REPO_URL}"]
