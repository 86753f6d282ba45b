FROM python:3.15-slim

# For sites that are read in a browser.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir -r /src/requirements.txt '/src[cluster,browser,parquet]'

RUN useradd --create-home --uid 1000 gleanery && install -d -m 700 -o gleanery /data
USER gleanery
ENV GLEANERY_HOME=/data PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data

EXPOSE 8000
CMD ["gleanery", "serve", "--host", "0.0.0.0"]
