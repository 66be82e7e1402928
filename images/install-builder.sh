#!/bin/sh
# Installs what the environment builder needs, and writes /build/run, which starts it.
set -eu
cat >/build/settings <<'END'
if [ -f /build/ca.crt ]; then export SSL_CERT_FILE=/build/ca.crt PIP_CERT=/build/ca.crt; fi
if [ -z "${PIP_INDEX_URL:-}" ]; then unset PIP_INDEX_URL; fi
END
. /build/settings
python3 -m venv /build/tools
/build/tools/bin/pip install --quiet --no-cache-dir --disable-pip-version-check \
  packaging pyelftools 'py-rattler>=0.30,<0.31' 'uv>=0.13,<0.14'

cat >/build/run <<'END'
#!/bin/sh
set -eu
. /build/settings
cd /build
/build/tools/bin/python -m builder --downloads /tmp/downloads "$@"
rm -rf /tmp/downloads
END
chmod +x /build/run
