python: plugin.py
env: [HF_ENDPOINT, HF_TOKEN, HTTPS_PROXY, NO_PROXY]  # for reaching the model hub
