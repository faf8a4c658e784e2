# Makes an interactive fish send OSC 133 marks, from which trec learns when a command starts and how it ends.

function __trec_started --on-event fish_preexec
    printf '\e]133;C;aid=trec\a'
end

function __trec_ended --on-event fish_postexec
    printf '\e]133;D;%s;aid=trec\a' $status
end

# fish neither runs a line with a syntax error nor calls the other hooks. 123 is its status for such a line in a script.
function __trec_rejected --on-event fish_posterror
    printf '\e]133;D;123;aid=trec\a\e]133;A;aid=trec\a'
end

function __trec_prompt --on-event fish_prompt --on-event fish_cancel
    printf '\e]133;A;aid=trec\a'
end
