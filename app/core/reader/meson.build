# Reading the table makes a new row look for new files, as does any change here.
fs.read('../../format/record-types.h')
core_sources += files(run_command(find_c_files, '.', check: true).stdout().split())
