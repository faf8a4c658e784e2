# Makes an interactive fish send OSC 133 marks, from which trec learns when a command starts and how it ends.

function __trec_started --on-event fish_preexec
    printf '\e]133;C;aid=trec\a'
end

function __trec_ended --on-event fish_postexec
    printf '\e]133;D;%s;aid=trec\a' $status
end

# A line with a syntax error stays in the editor. fish calls no other hook and sets no status, so this gives its own.
function __trec_rejected --on-event fish_posterror
    printf '\e]133;D;2;aid=trec;trec=kept\a\e]133;A;aid=trec\a'
end

# fish 3 drops the tabs of a paste, and so would run another line than it was given.
bind -M paste \t 'commandline -i \t'

function __trec_prompt --on-event fish_prompt --on-event fish_cancel
    printf '\e]133;A;aid=trec\a'
end
