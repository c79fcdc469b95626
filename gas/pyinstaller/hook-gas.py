from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from gas.bundled import bundled_pack

datas = [*collect_data_files("gas", excludes=["packs"]), (str(bundled_pack("")), "gas/packs")]
# These are imported by name on first use, where PyInstaller cannot see it.
hiddenimports = collect_submodules("gas.state")
