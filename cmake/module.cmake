# Installs polloi.mod and the folder `polloi` into CMAKE_INSTALL_PREFIX, a folder of Maya modules.

set(CMAKE_INSTALL_MESSAGE NEVER)

# Every year shares these, and a script left by an older version could shadow a new one.
install(CODE [[
    foreach(shared scripts icons python)
        file(REMOVE_RECURSE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/polloi/${shared}")
    endforeach()
]])
install(TARGETS polloi LIBRARY DESTINATION polloi/plug-ins/${MAYA_YEAR})
install(PROGRAMS "${POLLOI_COMMAND}" DESTINATION polloi/bin)
install(DIRECTORY mel/ DESTINATION polloi/scripts FILES_MATCHING PATTERN *.mel PATTERN icons EXCLUDE)
install(DIRECTORY mel/icons DESTINATION polloi)
install(DIRECTORY python/polloi DESTINATION polloi/python PATTERN __pycache__ EXCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION polloi)
install(FILES LICENSE-THIRD-PARTY DESTINATION polloi OPTIONAL)
install(CODE "set(version ${PROJECT_VERSION})")
install(SCRIPT cmake/module-file.cmake)
