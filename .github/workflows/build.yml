name: Standalone builds

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs the builder's glibc or a newer one, so it is made on an old system.
        runner: [ubuntu-22.04, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash -leo pipefail {0}
    env:
      # A step's `if` cannot read secrets. Pull requests are never signed.
      SIGN_WINDOWS: ${{ github.event_name != 'pull_request' && secrets.WINDOWS_CERTIFICATE != '' }}
      SIGN_MACOS: ${{ github.event_name != 'pull_request' && secrets.MACOS_CERTIFICATE != '' }}
      NOTARISE: ${{ secrets.APPLE_APP_PASSWORD != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # conda-forge's Python, because it comes with a current SQLite.
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tango
          create-args: python=3.11 pip libsqlite>=3.51.3
          condarc: "channels: [conda-forge]"

      - name: Install Tango
        run: python -m pip install -c constraints.txt -e '.[build,test]'

      - name: Install GTK and a virtual desktop
        if: runner.os == 'Linux'
        run: |
          # shellcheck disable=SC1091
          . .ci/desktop-setup
          dirname "$(command -v actionlint)" >>"$GITHUB_PATH"

      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --yes --no-progress

      - name: Load the Windows certificate
        if: runner.os == 'Windows' && env.SIGN_WINDOWS == 'true'
        shell: pwsh
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $file = Join-Path $env:RUNNER_TEMP 'signing.pfx'
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          $password = ConvertTo-SecureString $env:PASSWORD -AsPlainText -Force
          $certificate = Import-PfxCertificate -FilePath $file -Password $password -CertStoreLocation Cert:\CurrentUser\My
          Remove-Item $file
          "WINDOWS_SIGNING_THUMBPRINT=$($certificate.Thumbprint)" >> $env:GITHUB_ENV
          $signtool = Get-Item "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe" | Select-Object -Last 1
          $signtool.DirectoryName >> $env:GITHUB_PATH

      - name: Load the macOS certificate
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true'
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          keychain="$RUNNER_TEMP/signing.keychain-db"
          key=$(uuidgen)
          security create-keychain -p "$key" "$keychain"
          security set-keychain-settings -t 3600 "$keychain"
          security unlock-keychain -p "$key" "$keychain"
          base64 --decode <<<"$CERTIFICATE" >"$RUNNER_TEMP/signing.p12"
          security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -T /usr/bin/codesign -k "$keychain"
          rm "$RUNNER_TEMP/signing.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$key" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain"
          echo "MACOS_SIGNING_IDENTITY=Developer ID Application" >>"$GITHUB_ENV"

      - name: Build
        run: python packaging/build.py

      - name: Smoke-test the program and its installers
        env:
          TESTS_USE_BUILD: dist
          TESTS_MUST_RUN: "1"
          TESTS_MAY_INSTALL: "1"
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            # The .deb is tried in a mount namespace, which needs root.
            sudo --preserve-env env "PATH=$PATH" python -B -m pytest -p no:cacheprovider tests/packaging
          else
            python -m pytest tests/packaging
          fi

      - name: Notarise the disk image
        if: runner.os == 'macOS' && env.SIGN_MACOS == 'true' && env.NOTARISE == 'true'
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          TEAM: ${{ secrets.APPLE_TEAM_ID }}
          PASSWORD: ${{ secrets.APPLE_APP_PASSWORD }}
        run: |
          xcrun notarytool submit dist/*.dmg --apple-id "$APPLE_ID" --team-id "$TEAM" --password "$PASSWORD" --wait
          xcrun stapler staple dist/*.dmg

      - uses: actions/upload-artifact@v4
        with:
          name: tango-${{ runner.os }}-${{ runner.arch }}
          path: dist/tango-*
          if-no-files-found: error
          compression-level: 0
