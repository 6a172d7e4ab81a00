#!/bin/sh
# Fetch the browsers and WordNet, which the tests need and pip does not have. $1 is the venv's Python.
set -eu

if [ "$(id -u)" = 0 ] && grep -qsx 'ID=debian' /etc/os-release; then
    # A container or a CI machine: Debian's packages bring the browser's libraries and fonts too.
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y chromium firefox-esr fonts-wqy-microhei wordnet-base
    # WebKit, and a screen for it. What it recommends is for sound and video.
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends webkit2gtk-driver xvfb
else
    # Into the user's own folders, with no need for sudo. Without Firefox or WebKitWebDriver, their tests skip.
    command -v chromium || "$1" -m playwright install chromium
    [ -d /usr/share/wordnet ] || "$1" -c 'import nltk; nltk.download("wordnet", raise_on_error=True)'
fi
