# Untested: no container engine has built or run this file. See docs/deploying.md.
FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/judge-registry \
    && /opt/judge-registry/bin/pip install --no-cache-dir --constraint /source/requirements/dev.txt "/source[postgres,redis]"

FROM python:3.15-slim
COPY --from=build /opt/judge-registry /opt/judge-registry
RUN useradd --uid 10001 --create-home judge && install -d -o judge -m 700 /data
USER 10001
ENV PATH=/opt/judge-registry/bin:$PATH JUDGE_REGISTRY_HOME=/data PYTHONUNBUFFERED=1
EXPOSE 8000
ENTRYPOINT ["judge-registry"]
CMD ["serve", "--host", "0.0.0.0"]
