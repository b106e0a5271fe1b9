foreach page : ['tidemark-cli.1'] + (get_option('gui') ? ['tidemark.1'] : [])
  install_man(page)
endforeach
