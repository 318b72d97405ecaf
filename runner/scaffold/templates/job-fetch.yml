- name: Fetch Cronograph
  env:
    CRONOGRAPH_SOURCE: <<source>> # where git can fetch Cronograph, as https://HOST/OWNER/NAME@COMMIT
  run: |
    if [[ ! $CRONOGRAPH_SOURCE =~ ^https?://[^/]+/.+@[^@]+$ ]]; then
      echo "::error::Fill in CRONOGRAPH_SOURCE in .github/workflows/<<file>>, as https://HOST/OWNER/NAME@COMMIT"
      exit 1
    fi
    git init --quiet .cronograph/action
    git -C .cronograph/action fetch --quiet --depth=1 -- "${CRONOGRAPH_SOURCE%@*}" "${CRONOGRAPH_SOURCE##*@}"
    git -C .cronograph/action checkout --quiet FETCH_HEAD
- uses: ./.cronograph/action # zizmor: ignore[self-repository] it was fetched, not committed
