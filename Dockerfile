FROM python:3.12-slim

ARG EXTRAS=""
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src$EXTRAS" \
    && rm -r /src \
    && useradd --create-home wakeful \
    && install -d -o wakeful -m 700 /data

USER wakeful
ENV WAKEFUL_HOME=/data/home HF_HOME=/data/models
VOLUME /data
EXPOSE 8765
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8765/ready')"]
ENTRYPOINT ["wakeful"]
CMD ["serve", "--host", "0.0.0.0"]
