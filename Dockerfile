FROM python:3.15-slim

# The CPU build first, or pip would fetch gigabytes of CUDA.
RUN pip install --no-cache-dir torch==2.16.0+cpu --index-url https://download.pytorch.org/whl/cpu
COPY . /src
RUN pip install --no-cache-dir /src \
    && useradd --uid 10001 --no-create-home cruxbot \
    && install -d -o cruxbot -m 700 /data

USER 10001
ENV CRUXBOT_DATA_DIR=/data
WORKDIR /data
VOLUME /data
HEALTHCHECK --start-period=2m CMD ["cruxbot", "health"]
ENTRYPOINT ["cruxbot"]
CMD ["run"]
