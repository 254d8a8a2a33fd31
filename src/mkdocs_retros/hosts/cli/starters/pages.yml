name: Publish the site

on:
  push:
    branches: [%branch%]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: %folder%
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the whole history, which dates each stage
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # mkdocs-retros is not on PyPI. Never install it by its bare name.
      - run: pip install %requirements%"${RETROS_SOURCE:?set the repository variable RETROS_SOURCE to the git URL of mkdocs-retros}"
        env:
          RETROS_SOURCE: %source%
      - run: mkdocs build --strict --config-file %config% --site-dir "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
