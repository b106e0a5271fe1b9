foreach program : ['tidemark-cli'] + (get_option('gui') ? ['tidemark'] : [])
  install_data(program + '.bash',
    rename: program,
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
endforeach
