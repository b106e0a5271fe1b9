# The template and the translations are refreshed by ./update.
i18n.gettext(meson.project_name(), preset: 'glib')
