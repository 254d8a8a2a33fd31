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
    permissions:
      contents: read
      issues: read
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
      # The site may be public even if the repository is not. Then commits, rules and issues' titles stay out of it.
      - name: Publish more of a public repository
        if: github.event.repository.visibility == 'public'
        run: echo "RETROS_PUBLIC=true" >> "$GITHUB_ENV"
      # For the plugin's `issue_state` option. If this fails, the site is published without it.
      - name: Save the tracker's issues
        continue-on-error: true
        timeout-minutes: 10
        run: |
          gh issue list --state all --limit 100000 --json "number,${RETROS_PUBLIC:+title,}state,stateReason,createdAt,closedAt" > "$RUNNER_TEMP/issues.json"
          echo "RETROS_ISSUE_STATE=$RUNNER_TEMP/issues.json" >> "$GITHUB_ENV"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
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
